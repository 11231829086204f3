"""A reference corpus: files, an earlier result, or texts that are already in memory."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from supergram.errors import UsageError
from supergram.files import Files, is_remote
from supergram.reading.document import Document, Fields
from supergram.reading.sources import Source, find_sources
from supergram.results.layout import MARKER

IN_MEMORY = "(texts given in Python)"


@dataclass(frozen=True)
class Reference:
    path: str
    texts: tuple[str, ...] = ()

    def sources(self, files_for: Callable[[str], Files], fields: Fields) -> tuple[list[Source], Fields]:
        """An earlier result gives its `documents` table, so its files need not be parsed again, or exist."""
        if self.path == IN_MEMORY:
            if not self.texts:
                raise UsageError("The reference was given as texts in Python. Pass --reference again.")
            return [], fields
        files = files_for(self.path)
        if files.exists(f"{self.path}/{MARKER}"):
            from supergram.results.lineage import result_manifest

            table = result_manifest(self.path, files)["tables"]["documents"]["path"]
            return find_sources([f"{self.path}/{table}"], files_for), Fields("text", "document")
        if not (sources := find_sources([self.path], files_for)):
            raise UsageError(f"--reference {self.path}: there are no files in it.")
        return sources, fields


def references_from(given: Any) -> tuple[Reference, ...]:
    """A path, a Result or what `read` returns, or a list of those and of lists of texts."""
    return tuple(map(_reference, given if isinstance(given, list | tuple) else [given]))


def _reference(given: Any) -> Reference:
    if isinstance(given, Reference):
        return given
    if isinstance(given, str | os.PathLike):
        path = str(given)
        return Reference(path if is_remote(path) or path == IN_MEMORY else os.path.abspath(path))
    if isinstance(given, Document):
        raise UsageError("A reference of texts goes in a list of its own: reference=[[text, text]].")
    texts = given.documents["text"].to_pylist() if hasattr(given, "documents") else given
    return Reference(IN_MEMORY, tuple(text.text if isinstance(text, Document) else text for text in texts))
