"""Supergram as Beam transforms: each a thin coat over the functions of the `supergram` library."""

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
