"""The methods by name. This file stays light, since checking an option must not load numba."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from supergram.measures.single import MEASURES

if TYPE_CHECKING:
    from supergram.methods.method import Method
    from supergram.settings import Settings


class Entry(NamedTuple):
    """Where a method lives, the options of its own that it needs and may take, and the words it wants."""

    path: str
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    least_words: int = 0


DEFAULT_METHOD = "blend"
METHODS = {
    "blend": Entry("blend.method.Blend"),
    "cps2": Entry("cps2.Cps2"),
    "cooccurrence": Entry("cooccurrence.Cooccurrence", least_words=5_000_000),
    "chi2": Entry("contrast.ChiSquared", needs=("reference",)),
    "tf-dcf": Entry("contrast.TfDcf", needs=("reference",)),
    "src": Entry("src.Src", takes=("reference", "weights")),
    "rules": Entry("rules.Rules", needs=("rules",)),
    **dict.fromkeys(MEASURES, Entry("single.SingleMeasure")),
    "nc-value": Entry("single.NcValue"),
}


def method_for(settings: "Settings") -> "Method":
    module, name = METHODS[settings.method].path.rsplit(".", 1)
    return getattr(import_module(f"supergram.methods.{module}"), name)(settings)


def size_warning(method: str, words: int) -> str | None:
    if words >= (least := METHODS[method].least_words):
        return None
    return (
        f"{words:,} words are too few for --method {method}, which wants about {least:,}. "
        "Its ranking will be weak: try the default method."
    )
