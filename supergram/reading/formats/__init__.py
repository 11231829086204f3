"""One module per format, each with `read(file: InputFile) -> Iterator[Document | Rejection]`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO

from supergram.errors import UnreadableError
from supergram.reading.document import Document, Rejection

_EXTENSIONS = {
    "text": (".txt", ".text"),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "xml": (".xml", ".akn", ".fmx", ".fmx4"),
    "pdf": (".pdf",),
    "docx": (".docx", ".docm", ".dotx"),
    "json_lines": (".jsonl", ".ndjson"),
}
_MODULES = {extension: module for module, extensions in _EXTENSIONS.items() for extension in extensions} | {
    "": "text"
}


@dataclass(frozen=True)
class InputFile:
    """An open file, already decompressed. `name` names its documents, and `source` says where it lies."""

    stream: BinaryIO
    name: str
    source: str


Reader = Callable[[InputFile], Iterator[Document | Rejection]]


def reader_for(extension: str) -> Reader:
    """A format's library is imported only when a file needs it."""
    if extension not in _MODULES:
        known = ", ".join(sorted(filter(None, _MODULES)))
        raise UnreadableError(f"{extension} is not a known format. Save it as one of {known}.")
    reader: Reader = import_module(f"{__name__}.{_MODULES[extension]}").read
    return reader
