"""Supergram as Beam transforms: each a thin coat over the functions of the `supergram` library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from transforms.batching import BatchDocuments
    from transforms.cataloguing import Catalogue
    from transforms.endless_sources import ReadMessages, WatchFiles
    from transforms.extract_terms import ExtractTerms
    from transforms.passes import RunPasses
    from transforms.reading import ReadDocuments
    from transforms.scoring import FindOccurrences, ScoreTerms
    from transforms.tokenizing import Tokenize
    from transforms.window_writing import WriteWindows
    from transforms.windowing import TooLate, WindowDocuments
    from transforms.writing import WriteTables

__all__ = [
    "BatchDocuments",
    "Catalogue",
    "ExtractTerms",
    "FindOccurrences",
    "ReadDocuments",
    "ReadMessages",
    "RunPasses",
    "ScoreTerms",
    "Tokenize",
    "TooLate",
    "WatchFiles",
    "WindowDocuments",
    "WriteTables",
    "WriteWindows",
]

# Imported on first use. A worker's threads import several of our modules at once, and Python would
# find them in a deadlock over this package if it imported them too.
_HOMES = {
    "BatchDocuments": "batching",
    "Catalogue": "cataloguing",
    "ExtractTerms": "extract_terms",
    "FindOccurrences": "scoring",
    "ReadDocuments": "reading",
    "ReadMessages": "endless_sources",
    "RunPasses": "passes",
    "ScoreTerms": "scoring",
    "Tokenize": "tokenizing",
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
