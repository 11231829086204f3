"""One module per format, each with `read(file: InputFile) -> Iterator[Document | Rejection]`."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile

_EXTENSIONS = {
    "text": (".txt", ".text"),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "xml": (".xml", ".akn", ".fmx", ".fmx4"),
    "memory": (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"),
    "pdf": (".pdf",),
    "docx": (".docx", ".docm", ".dotx"),
    "json_lines": (".jsonl", ".ndjson"),
    "json": (".json",),
    "delimited": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
}
FORMATS = {extension: module for module, extensions in _EXTENSIONS.items() for extension in extensions}

_SAVE_AS = {".doc": "DOCX", ".rtf": "DOCX", ".odt": "DOCX", ".xls": "XLSX", ".ods": "XLSX"}
_PROLOG = rb"\W{0,9}?(?:<\?xml[^>]*>\s*)?"
_SIGNATURES = {"pdf": re.compile(rb"%PDF-\d"), "mediawiki": re.compile(_PROLOG + rb"<mediawiki[\s>]")}
_MEMORY = re.compile(rb"[^\w<]{0,9}(?:<[?!][^>]*>\s*)*<(?:tmx|xliff)[\s>]")
JSON_LIST = re.compile(rb"[\s\xef\xbb\xbf]*\[\s*\{")
# Trusted only where the name says nothing: a text file may well begin with a tag.
_HINTS = {
    "html": re.compile(_PROLOG + rb"<(?:!doctype\s+)?html", re.IGNORECASE),
    "xml": re.compile(rb"\W{0,9}?<\?xml"),
}


Reader = Callable[[InputFile], Iterator[Document | Rejection]]


def reader_for(extension: str, head: bytes) -> Reader:
    """By the file's first bytes where they are certain, and otherwise by its extension."""
    module = _matching(_SIGNATURES, head) or FORMATS.get(extension) or _matching(_HINTS, head)
    if module in (None, "xml") and _MEMORY.match(head.replace(b"\0", b"")):
        module = "memory"
    if module == "json_lines" and JSON_LIST.match(head):
        module = "json"
    # What follows the dot in "Act No. 5" or "2016.679" is no extension.
    if not module and re.fullmatch(r"\.\d?[a-z][a-z\d]{0,7}", extension):
        better = _SAVE_AS.get(extension, "text, HTML, XML, PDF or DOCX")
        raise UnreadableError(f"{extension} is not a format that Supergram reads. Save it as {better}.")
    # Imported here, so that a format's library loads only when a file needs it.
    return import_module(f"{__name__}.{module or 'text'}").read


def _matching(patterns: dict[str, re.Pattern[bytes]], head: bytes) -> str | None:
    return next((module for module, pattern in patterns.items() if pattern.match(head)), None)
