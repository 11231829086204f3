"""Supergram as Beam transforms: each a thin coat over the functions of the `supergram` library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from transforms.endless_sources import ReadMessages, WatchFiles
    from transforms.extract_terms import ExtractTerms
    from transforms.reading import ReadDocuments
    from transforms.window_writing import WriteWindows
    from transforms.windowing import TooLate, WindowDocuments
    from transforms.writing import WriteTables

__all__ = [
    "ExtractTerms",
    "ReadDocuments",
    "ReadMessages",
    "TooLate",
    "WatchFiles",
    "WindowDocuments",
    "WriteTables",
    "WriteWindows",
]

# Imported on first use. A worker's threads import several of our modules at once, and Python would
# find them in a deadlock over this package if it imported them too.
_HOMES = {
    "ExtractTerms": "extract_terms",
    "ReadDocuments": "reading",
    "ReadMessages": "endless_sources",
    "TooLate": "windowing",
    "WatchFiles": "endless_sources",
    "WindowDocuments": "windowing",
    "WriteTables": "writing",
    "WriteWindows": "window_writing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'transforms' has no attribute {name!r}")
    return getattr(import_module(f"transforms.{_HOMES[name]}"), name)
