"""Scratch in a folder that every worker reaches."""

import mmap
import os
import pickle
import secrets
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO, Generic, TypeVar

import pyarrow as pa
from isal.isal_zlib import crc32

from supergram.corpus.segment import Segment
from supergram.files.systems import Files, is_remote, local_files
from supergram.files.temporary import remove_early
from supergram.plan.scratch import Inline, Scratch, Stored

T = TypeVar("T")

_SMALL_BYTES = 32_000
_ALIGNMENT = 64

# The threads of a worker use one copy of what is broadcast, and of the look-up tables that it builds.
# Each language has its own latest two, so that any number of languages, and of windows, can take turns.
_broadcasts: dict[str, deque[tuple[str, Any]]] = defaultdict(lambda: deque(maxlen=2))
_loading = threading.Lock()
_in_process: dict[str, dict[str, Any]] = {}  # By scratch folder and name.


@dataclass(frozen=True)
class _File:
    path: str
    files_for: Callable[[str], Files]

    def read(self) -> memoryview:
        """A local file is mapped, so a pass pays only for the columns that it uses."""
        with self.files_for(self.path).open(self.path) as file:
            if is_remote(self.path):
                return memoryview(file.read())
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

    def read_table(self) -> pa.Table:
        return pa.ipc.open_stream(pa.py_buffer(self.read())).read_all()


@dataclass(frozen=True)
class _BatchFile(_File, Stored[pa.Table]):
    def load(self) -> pa.Table:
        return self.read_table()


@dataclass(frozen=True)
class SummedFile(_File):
    checksum: int

    def is_sound(self) -> bool:
        try:
            return crc32(self.read()) == self.checksum
        except (FileNotFoundError, ValueError):  # An empty file cannot be mapped.
            return False


@dataclass(frozen=True)
class SegmentFile(SummedFile, Stored[Segment]):
    def load(self) -> Segment:
        return Segment.from_table(self.read_table())


@dataclass(frozen=True)
class _PickleFile(_File, Stored[T], Generic[T]):
    """The value without its arrays, and then each array, lie at `spans` of the file."""

    spans: tuple[tuple[int, int], ...]

    def load(self) -> T:
        data = self.read()
        outline, *arrays = (data[start:stop] for start, stop in self.spans)
        return pickle.loads(outline, buffers=arrays)


@dataclass(frozen=True)
class _Broadcast(Stored[T], Generic[T]):
    file: _PickleFile[T]
    language: str

    def load(self) -> T:
        with _loading:
            latest = _broadcasts[self.language]
            if self.file.path not in dict(latest):
                latest.append((self.file.path, self.file.load()))
            return dict(latest)[self.file.path]


@dataclass(frozen=True)
class _InProcess(Stored[T], Generic[T]):
    folder: str
    name: str

    def load(self) -> T:
        return _in_process[self.folder][self.name]

    def take(self) -> T:
        return _in_process[self.folder].pop(self.name)


@dataclass(frozen=True)
class ScratchFolder(Scratch):
    """For a cluster. Batches, segments and broadcasts are files, and all else goes through the shuffle."""

    folder: str
    files_for: Callable[[str], Files] = local_files

    def __post_init__(self) -> None:
        if not is_remote(self.folder):
            os.makedirs(self.folder, exist_ok=True)

    def put_batch(self, batch: pa.Table) -> Stored[pa.Table]:
        with self._create(path := self._new_path("arrow")) as file:
            _write_table(batch, file)
        return _BatchFile(path, self.files_for)

    def put_segment(self, segment: Segment) -> SegmentFile:
        return SegmentFile(*self._put_summed(segment.to_table()))

    def put_compressed(self, table: pa.Table) -> SummedFile:
        return SummedFile(*self._put_summed(table, "lz4"))

    def link(self, segment: SegmentFile) -> SegmentFile:
        """A segment of the last generation, which is now here too."""
        self.files_for(self.folder).link(segment.path, path := self._new_path("arrow"))
        return SegmentFile(path, self.files_for, segment.checksum)

    def broadcast(self, value: T, language: str) -> Stored[T]:
        stored = self._pickle(value)
        return _Broadcast(stored, language) if isinstance(stored, _PickleFile) else stored

    def remove(self) -> None:
        _in_process.pop(self.folder, None)
        self.files_for(self.folder).remove(self.folder)
        remove_early(self.folder)

    def _put_summed(
        self, table: pa.Table, compression: str | None = None
    ) -> tuple[str, Callable[[str], Files], int]:
        with self._create(path := self._new_path("arrow")) as file:
            _write_table(table, summing := _Summing(file), compression)
        return path, self.files_for, summing.checksum

    def _pickle(self, value: T) -> Stored[T]:
        buffers: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(value, 5, buffer_callback=buffers.append)
        pieces = [memoryview(outline), *(buffer.raw() for buffer in buffers)]
        if sum(map(len, pieces)) < _SMALL_BYTES:
            return Inline(value)
        spans, end = [], 0
        with self._create(path := self._new_path("pickle")) as file:
            for piece in pieces:
                file.write(bytes(padding := -end % _ALIGNMENT))
                file.write(bytes(piece) if is_remote(path) else piece)
                spans.append((end + padding, end := end + padding + len(piece)))
        return _PickleFile(path, self.files_for, tuple(spans))

    def _new_path(self, extension: str) -> str:
        """Each call has a file of its own, so a retried bundle never disturbs another."""
        if not is_remote(self.folder):
            os.stat(self.folder)  # After a failure has removed the folder, no worker may bring it back.
        return f"{self.folder}/{secrets.token_hex(12)}.{extension}"

    def _create(self, path: str) -> BinaryIO:
        return self.files_for(path).create(path)


class LocalScratchFolder(ScratchFolder):
    """For the local runner, whose workers are threads of this process, and which runs no step twice.

    It would hold a shuffle in memory at five times its size, so only a name passes through that.
    """

    def broadcast(self, value: T, language: str) -> Stored[T]:
        return self.carry(value)

    def carry(self, value: T) -> Stored[T]:
        _in_process.setdefault(self.folder, {})[name := secrets.token_hex(8)] = value
        return _InProcess(self.folder, name)

    def spill(self, value: T) -> Stored[T]:
        return self._pickle(value)


class _Summing:
    """A file for Arrow to write to."""

    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.checksum = file, 0

    def write(self, data: bytes) -> int:
        self.checksum = crc32(data, self.checksum)
        return self._file.write(data)


def _write_table(table: pa.Table, file: BinaryIO | _Summing, compression: str | None = None) -> None:
    with pa.ipc.new_stream(
        file, table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)
    ) as writer:
        writer.write_table(table)
