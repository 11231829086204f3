"""Large values wait in scratch files, and only a ticket passes through the runner.

That keeps side inputs and shuffles small on a cluster, and out of memory on one machine.
"""

import itertools
import mmap
import pickle
import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Generic, TypeVar

from supergram.files.systems import is_remote
from transforms.remote_files import files_for
from transforms.scratch import RESIDENT, Scratch

T = TypeVar("T")

_SMALL_BYTES = 32_000
_ALIGNMENT = 64
_MOST_SHARED = 8  # More than the languages of one pass.

# The workers of one process share each value, and the look-up tables that it builds.
_shared: OrderedDict[str, object] = OrderedDict()
_lock = threading.Lock()
_tickets = itertools.count()


@dataclass(frozen=True)
class Parked(Generic[T]):
    """`outline` is the value pickled without its arrays, which lie at `spans` of the file at `path`."""

    outline: bytes
    path: str | None = None
    spans: tuple[tuple[int, int], ...] = ()

    def get(self) -> T:
        if self.path is None:
            return pickle.loads(self.outline)
        with files_for(self.path).open(self.path) as file:
            data = memoryview(
                file.read() if is_remote(self.path) else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            )
        outline, *arrays = (data[start:stop] for start, stop in self.spans)
        return pickle.loads(outline, buffers=arrays)

    def shared(self) -> T:
        if self.path is None:
            return self.get()
        with _lock:
            if self.path not in _shared:
                _shared[self.path] = self.get()
                if len(_shared) > _MOST_SHARED:
                    _shared.popitem(last=False)
            return _shared[self.path]  # type: ignore[return-value]

    def take(self) -> T:
        """The value, for the last time."""
        value = self.get()
        self.release()
        return value

    def release(self) -> None:
        """This process has no more use for the shared value."""
        with _lock:
            _shared.pop(self.path or "", None)


@dataclass(frozen=True)
class _Resident(Parked[T]):
    """Never left the process, so it is neither copied nor written."""

    ticket: int = 0

    def get(self) -> T:
        return RESIDENT[self.path or ""][self.ticket]

    shared = get

    def release(self) -> None:
        del RESIDENT[self.path or ""][self.ticket]


def park(value: T, scratch: Scratch) -> Parked[T]:
    """For a value of bounded size."""
    if not scratch.is_in_process:
        return park_on_disk(value, scratch)
    RESIDENT.setdefault(scratch.folder, {})[ticket := next(_tickets)] = value
    return _Resident(b"", scratch.folder, ticket=ticket)


def park_on_disk(value: T, scratch: Scratch) -> Parked[T]:
    buffers: list[pickle.PickleBuffer] = []
    pieces = [
        memoryview(pickle.dumps(value, 5, buffer_callback=buffers.append)),
        *(buffer.raw() for buffer in buffers),
    ]
    if sum(map(len, pieces)) < _SMALL_BYTES:
        return Parked(pickle.dumps(value, 5))
    spans, end = [], 0
    path = scratch.new_path("parked")
    with files_for(path).create(path) as file:
        for piece in pieces:
            file.write(bytes(padding := -end % _ALIGNMENT))
            file.write(bytes(piece) if is_remote(path) else piece)
            spans.append((end + padding, end := end + padding + len(piece)))
    return Parked(b"", path, tuple(spans))
