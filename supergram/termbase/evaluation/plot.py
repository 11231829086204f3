"""A picture of precision, recall and F1 against the cut-off."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from supergram.files.temporary import replacing
from supergram.model.errors import SupergramError, UsageError
from supergram.termbase.evaluation.metrics import Evaluation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")
_MOST_POINTS = 2000


def plot_format(path: str | os.PathLike[str]) -> str:
    if (extension := Path(path).suffix[1:].lower()) not in _FORMATS:
        raise UsageError(f"{path}: not a kind of picture that can be drawn. End it in .png, .svg or .pdf.")
    return extension


def save_plot(evaluation: Evaluation, path: str | os.PathLike[str]) -> None:
    """The file appears whole or not at all."""
    extension = plot_format(path)
    with replacing(path) as stream:
        _figure(evaluation).savefig(stream, format=extension, dpi=150)


def _figure(evaluation: Evaluation) -> "Figure":
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise SupergramError("A plot needs matplotlib. Run `pip install matplotlib`.") from error

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    # The top of a list matters most, so the axis is logarithmic, and so is the choice of points.
    last = max(evaluation.listed, 1)
    cuts = np.unique(np.geomspace(1, last, _MOST_POINTS).round().astype(int))[: evaluation.listed]
    for label, curve in zip(("Precision", "Recall", "F1"), evaluation.curves, strict=True):
        axes.plot(cuts, curve[cuts - 1], label=label)
    axes.axvline(evaluation.gold, color="grey", linestyle=":", label=f"Gold terms ({evaluation.gold:,})")
    if evaluation.accepted:
        axes.axvline(
            evaluation.accepted, color="grey", linestyle="--", label=f"Accepted ({evaluation.accepted:,})"
        )
    axes.set(xscale="log", xlabel="Cut-off (strings from the top of the list)", ylim=(0, 1.02))
    axes.set_xlim(1, 1.2 * max(last, evaluation.gold, 10))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    return figure
