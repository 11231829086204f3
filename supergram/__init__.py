"""Supergram finds the terminology of legislation and other specialist text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from supergram.model.version import VERSION

if TYPE_CHECKING:
    from supergram.model.errors import SupergramError
    from supergram.reading.document import Document
    from supergram.reading.local_corpus import read
    from supergram.termbase.checking.linter import check
    from supergram.termbase.extraction import extract
    from supergram.termbase.result import Result, load

__version__ = VERSION
__all__ = ["Document", "Result", "SupergramError", "check", "extract", "load", "read"]

# Imported on first use, so that `supergram --help` and `show` never wait for numba.
_HOMES = {
    "Document": "reading.document",
    "Result": "termbase.result",
    "SupergramError": "model.errors",
    "check": "termbase.checking.linter",
    "extract": "termbase.extraction",
    "load": "termbase.result",
    "read": "reading.local_corpus",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'supergram' has no attribute {name!r}")
    return getattr(import_module(f"supergram.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
