"""The methods by name. This file stays light, since checking an option must not load numba."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from supergram.methods.measures.single_formulas import MEASURES

if TYPE_CHECKING:
    from supergram.methods.method import Method
    from supergram.model.settings import Settings


class MethodInfo(NamedTuple):
    """Where a method lives, the options of its own that it needs and may take, and the words it wants."""

    path: str
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    least_words: int = 0


METHODS = {
    "blend": MethodInfo("blend.blend.Blend", takes=("model",)),
    "cps2": MethodInfo("cps2.Cps2"),
    "cooccurrence": MethodInfo("cooccurrence.Cooccurrence", least_words=5_000_000),
    "chi2": MethodInfo("contrast.ChiSquared", needs=("reference",)),
    "tf-dcf": MethodInfo("contrast.TfDcf", needs=("reference",)),
    "src": MethodInfo("src.Src", takes=("reference", "weights")),
    "rules": MethodInfo("rules.Rules", needs=("rules",)),
    **dict.fromkeys(MEASURES, MethodInfo("single.SingleMeasure")),
    "nc-value": MethodInfo("single.NcValue"),
}


def method_class(name: str) -> "type[Method]":
    module, own_name = METHODS[name].path.rsplit(".", 1)
    return getattr(import_module(f"supergram.methods.{module}"), own_name)


def method_for(settings: "Settings") -> "Method":
    return method_class(settings.method)(settings)


def size_warning(method: str, words: int) -> str | None:
    if words >= (least := METHODS[method].least_words):
        return None
    return (
        f"{words:,} words are too few for --method {method}, which wants about {least:,}. "
        "Its ranking will be weak: try the default method."
    )
