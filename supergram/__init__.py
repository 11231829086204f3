"""Supergram finds the terminology of legislation and other specialist text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from supergram.errors import SupergramError
    from supergram.extraction import extract
    from supergram.reading.corpus import read
    from supergram.reading.document import Document
    from supergram.results.result import Result, load

__version__ = "0.1.0"
__all__ = ["Document", "Result", "SupergramError", "extract", "load", "read"]

# Imported on first use, so that `supergram --help` and `show` never wait for numba.
_HOMES = {
    "Document": "reading.document",
    "Result": "results.result",
    "SupergramError": "errors",
    "extract": "extraction",
    "load": "results.result",
    "read": "reading.corpus",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'supergram' has no attribute {name!r}")
    return getattr(import_module(f"supergram.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
