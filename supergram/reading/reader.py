"""Reads one source with the reader of its format, and turns whatever goes wrong into a rejection."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any, TypeVar

from isal.igzip_lib import IsalError

from supergram.errors import DAMAGED, UnreadableError
from supergram.files import Files
from supergram.legal.celex import celex_in
from supergram.reading.containers import COMPRESSED_EXTENSIONS, decompressed, members
from supergram.reading.document import Document, Fields, Rejection
from supergram.reading.formats import InputFile, reader_for
from supergram.reading.limits import CONTAINER_DEPTH
from supergram.reading.sources import Source

T = TypeVar("T")
Consume = Callable[[Document], Iterable[T]]

_HEAD_BYTES = 1024
_DAMAGE: tuple[Any, ...] = (
    EOFError,
    IsalError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_source(source: Source, files: Files, fields: Fields, consume: Consume[T]) -> Iterator[T | Rejection]:
    """What `consume` makes of each document. It runs here because a streamed text can fail late."""
    file = InputFile(io.BytesIO(), source.name, source.path, fields, source.span, is_raw=True)
    return _read_guarded(partial(files.open, source.path), file, consume, depth=0)


def _read_guarded(
    open_stream: Callable[[], Any], file: InputFile, consume: Consume[T], depth: int
) -> Iterator[T | Rejection]:
    found_anything = False
    try:
        with open_stream() as stream:
            for item in _read(replace(file, stream=stream), PurePosixPath(file.name.lower()), consume, depth):
                found_anything = True
                yield item
        if not found_anything and not file.span:
            raise UnreadableError("it is empty.")
    except Exception as error:  # Parsers raise anything, and one bad file must never sink the run.
        yield Rejection(file.source, _reason(error) + " What came before that was read." * found_anything)


def _read(file: InputFile, path: PurePosixPath, consume: Consume[T], depth: int) -> Iterator[T | Rejection]:
    if depth > CONTAINER_DEPTH:
        raise UnreadableError(f"it is packed more than {CONTAINER_DEPTH} times over. Unpack it first.")
    stream = io.BufferedReader(file.stream)  # type: ignore[type-var]
    file, head = replace(file, stream=stream), stream.peek(_HEAD_BYTES)[:_HEAD_BYTES]
    if not head:
        return
    while path.suffix in COMPRESSED_EXTENSIONS:
        path = path.with_suffix("")
    if inner := decompressed(stream, head):
        yield from _read(replace(file, stream=inner, is_raw=False), path, consume, depth + 1)
    elif archive := members(stream, path.suffix, head, is_raw=file.is_raw):
        for name, open_member in archive:
            member = InputFile(stream, f"{file.name}/{name}", f"{file.source}/{name}", file.fields)
            yield from _read_guarded(open_member, member, consume, depth + 1)
    else:
        for item in reader_for(path.suffix, head)(file):
            if isinstance(item, Rejection):
                yield item
            else:
                item.celex = item.celex or celex_in(path.name if item.id == file.name else item.id or "")
                yield from consume(item)


def _reason(error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, MemoryError):
        return "it does not fit in memory. Split it, or use fewer --workers."
    # Arrow has no error class for a zstd stream that is cut short.
    if isinstance(error, _DAMAGE) or (isinstance(error, OSError) and "runcated" in str(error)):
        return DAMAGED
    return f"it cannot be read: {getattr(error, 'strerror', None) or error}."
