"""The overview of the review page. It counts the whole result, also the terms that the page leaves out."""

import os
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Counts, Mask
from supergram.store.tables import Tables
from supergram.termbase.exports.entries import Entry, Forms

_MOST_LISTED = 50
_FREQUENCY_BANDS = (1, 3, 10, 30, 100, 1000)


def summary_of(result: Tables) -> dict[str, Any]:
    terms, run = result.terms, result.run
    accepted = terms["accepted"].to_numpy()
    languages = terms["language"].unique()
    charts = {
        "Terms by content words": _banded(terms["words"].to_numpy(), (1, 2, 3, 4, 5, 6), accepted),
        "Terms by occurrences": _banded(terms["frequency"].to_numpy(), _FREQUENCY_BANDS, accepted),
        "Terms by documents that hold them": _banded(
            terms["documents"].to_numpy(), (1, 2, 5, 20, 100), accepted
        ),
        "Terms by language": _bars(
            languages.to_pylist(), pc.index_in(terms["language"], languages).to_numpy(), accepted
        ),
    }
    rejected = result.rejected.slice(0, _MOST_LISTED).to_pylist()
    set_aside = result.columns("set_aside", ["document", "reason"]).to_pylist()
    return {
        "method": run["settings"]["method"],
        "version": run["supergram_version"],
        "totals": run["totals"] | {"accepted": int(accepted.sum())},
        "charts": [[title, bars] for title, bars in charts.items() if len(bars) > 1],
        # The page is sent to others, who have no business with the folders that the files were in.
        "rejected": [[os.path.basename(row["source"]), row["reason"]] for row in rejected],
        "setAside": sorted({(row["document"], row["reason"]) for row in set_aside})[:_MOST_LISTED],
        "updated": time.date().isoformat() if (time := pc.max(_last_run(result)["time"]).as_py()) else None,
    }


def changes_of(
    result: Tables, rows: dict[Entry, int], forms: Forms
) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The updates, latest first, with the largest moves of the last one; and three columns for the terms.

    `newIn` is the last update that found a term new, and `changedIn` the last with any `change`, or else 0.
    """
    columns: dict[str, list[Any]] = {name: [0] * len(rows) for name in ("newIn", "changedIn", "change")}
    times = {}
    latest: list[dict[str, Any]] = []
    last = pc.max(result.changes["run"]).as_py()
    for change in result.changes.drop_columns("documents").sort_by("run").to_pylist():
        run, found = change["run"], forms.find(change["language"], change["term"], change["document"])
        times[run] = change["time"]
        for row in map(rows.__getitem__, found):
            columns["changedIn"][row], columns["change"][row] = run, change["change"]
            if change["change"] == "new":
                columns["newIn"][row] = run
        if run == last:
            shown = {name: change[name] for name in ("term", "change", "before", "after")}
            latest.append(shown | {"row": rows[found[0]] if found else None})
    latest.sort(key=lambda change: -abs(change["after"] - change["before"]))
    updates = [[run, time.isoformat(timespec="seconds")] for run, time in reversed(times.items())]
    return {"updates": updates, "changes": latest}, columns


def _last_run(result: Tables) -> pa.Table:
    changes = result.changes
    return changes.filter(pc.equal(changes["run"], pc.max(changes["run"])))


def _banded(values: Counts, starts: tuple[int, ...], accepted: Mask) -> list[tuple[str, int, int]]:
    labels = [f"{low:,}" if high == low + 1 else f"{low:,}–{high - 1:,}" for low, high in pairwise(starts)]
    return _bars([*labels, f"{starts[-1]:,}+"], np.searchsorted(starts[1:], values, side="right"), accepted)


def _bars(labels: list[str], places: Counts, accepted: Mask) -> list[tuple[str, int, int]]:
    """Each label with its accepted terms and all of its terms, from the first filled bar to the last."""
    some, every = (np.bincount(own, minlength=len(labels)) for own in (places[accepted], places))
    filled = np.flatnonzero(every)
    shown = range(filled[0], filled[-1] + 1) if len(filled) else ()
    return [(labels[at], int(some[at]), int(every[at])) for at in shown]
