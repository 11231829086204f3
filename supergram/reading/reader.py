"""Reads one source with the reader of its format, and turns whatever goes wrong into a rejection."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import BinaryIO, TypeVar, cast

from supergram.errors import UnreadableError
from supergram.files import Files
from supergram.reading.document import Document, Rejection
from supergram.reading.formats import InputFile, reader_for
from supergram.reading.sources import Source

T = TypeVar("T")


def read_source(
    source: Source, files: Files, consume: Callable[[Document], Iterable[T]]
) -> Iterator[T | Rejection]:
    """What `consume` makes of each document. It runs here because a streamed text can fail late."""
    found_anything = False
    try:
        with files.open(source.path) as stream:
            for item in _read_file(stream, source):
                found_anything = True
                yield from [item] if isinstance(item, Rejection) else consume(item)
        if not found_anything:
            raise UnreadableError("it is empty.")
    except Exception as error:  # Parsers raise anything, and one bad file must never sink the run.
        yield Rejection(source.path, _reason(error))


def _read_file(stream: BinaryIO, source: Source) -> Iterator[Document | Rejection]:
    path = PurePosixPath(source.name.lower())
    if path.suffix == ".gz":
        stream, path = cast("BinaryIO", gzip.open(stream)), path.with_suffix("")  # noqa: SIM115
    return reader_for(path.suffix)(InputFile(stream, source.name, source.path))


def _reason(error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, EOFError):
        return "it is cut short. Copy or download it again."
    return f"it cannot be read: {getattr(error, 'strerror', None) or error}."
