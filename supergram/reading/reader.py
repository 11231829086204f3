"""Reads one source with the reader of its format, and turns whatever goes wrong into a rejection."""

import errno
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Any, Generic, TypeVar

from isal.igzip_lib import IsalError

from supergram.files.systems import Files
from supergram.legal.celex import celex_in
from supergram.model.errors import DAMAGED, UnreadableError
from supergram.model.rejection import NO_MEMORY, NOT_READ, Rejection
from supergram.model.settings import Fields
from supergram.reading.containers import COMPRESSED_EXTENSIONS, decompressed, members
from supergram.reading.document import Document
from supergram.reading.formats import reader_for
from supergram.reading.input_file import InputFile
from supergram.reading.limits import CONTAINER_DEPTH
from supergram.reading.own_output import START_BYTES, is_own_output
from supergram.reading.sources import Source
from supergram.reading.watched_stream import WatchedStream

T = TypeVar("T")
Consume = Callable[[Document], Iterable[T]]

# Raise it when a reader gives another text than before. The next update then reads every file again.
READER_VERSION = 2
PARTLY_READ = " What came before that was read."

_HEAD_BYTES = 1024
_DAMAGE: tuple[Any, ...] = (
    EOFError,
    IsalError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_source(
    source: Source, files: Files, fields: Fields, consume: Consume[T]
) -> Generator[T | Rejection, None, None]:
    """What `consume` makes of each document. It runs here because a streamed text can fail late."""
    file = InputFile(io.BytesIO(), source.name, source.path, fields, source.span, is_raw=True)
    for is_last_try in (False, True):
        stream = WatchedStream(partial(files.open, source.path))
        with closing(_Reading(stream, consume, source.is_named).guarded(stream.open, file, depth=0)) as items:
            first = list(islice(items, 1))
            if is_last_try or not stream.failure:
                yield from chain(first, items)
                return


@dataclass(frozen=True)
class _Reading(Generic[T]):
    """Of one file on a disk, and all that is packed in it."""

    raw: WatchedStream
    consume: Consume[T]
    is_named: bool

    def guarded(
        self, open_stream: Callable[[], Any], file: InputFile, depth: int
    ) -> Generator[T | Rejection, None, None]:
        found_anything = False
        try:
            with open_stream() as stream:
                for item in self._read(replace(file, stream=stream), PurePosixPath(file.name.lower()), depth):
                    found_anything = True
                    if item is not None:
                        yield item
            if not found_anything and not file.span:
                raise UnreadableError("it is empty.")
        except Exception as error:  # Parsers raise anything, and one bad file must never sink the run.
            reason = _reason(error, self.raw.failure)
            yield Rejection(file.source, reason + PARTLY_READ * found_anything)

    def _read(self, file: InputFile, path: PurePosixPath, depth: int) -> Iterator[T | Rejection | None]:
        """None stands for a file that is no document and no fault."""
        if depth > CONTAINER_DEPTH:
            raise UnreadableError(f"it is packed more than {CONTAINER_DEPTH} times over. Unpack it first.")
        stream = io.BufferedReader(file.stream, START_BYTES)  # type: ignore[type-var]
        file, start = replace(file, stream=stream), stream.peek(START_BYTES)
        if not (head := start[:_HEAD_BYTES]):
            return
        while path.suffix in COMPRESSED_EXTENSIONS:
            path = path.with_suffix("")
        if inner := decompressed(stream, head):
            yield from self._read(replace(file, stream=inner, is_raw=False), path, depth + 1)
        elif archive := members(stream, path.suffix, head, is_raw=file.is_raw):
            for name, open_member in archive:
                member = InputFile(stream, f"{file.name}/{name}", f"{file.source}/{name}", file.fields)
                yield from self.guarded(open_member, member, depth + 1)
        elif not self.is_named and is_own_output(start):
            yield None
        else:
            for item in reader_for(path.suffix, head)(file):
                if isinstance(item, Rejection):
                    yield item
                else:
                    if not (item.structure and item.structure.translation):  # A memory is no copy of an act.
                        item.celex = item.celex or celex_in(
                            path.name if item.id == file.name else item.id or ""
                        )
                    yield from self.consume(item)


def _reason(error: Exception, failure: Exception | None) -> str:
    """A parser may report a `failure` of the disk as damage to the file."""
    if failure:
        return f"{NOT_READ}{getattr(failure, 'strerror', None) or failure}."
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{NO_MEMORY}Split it, or use fewer --workers."
    # Arrow has no error class for a zstd stream that is cut short.
    if isinstance(error, _DAMAGE) or (isinstance(error, OSError) and "runcated" in str(error)):
        return DAMAGED
    if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
        return _reason(error, error)
    return f"it cannot be parsed: {error}."
