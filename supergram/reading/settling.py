"""Tells the files that are complete from those that are still being copied."""

import os
import signal
import sys

from supergram.reading.sources import UNFINISHED, Source


class Settling:
    def __init__(self) -> None:
        self._before: set[Source] = set()
        self._closed: set[Source] = set()

    def settled(self, sources: list[Source]) -> list[Source]:
        """Those that have not changed since the last call, and that no program has open for writing."""
        still = [
            source
            for source in sources
            if source in self._before and not source.name.lower().endswith(UNFINISHED)
        ]
        self._before = set(sources)
        self._closed = {
            source for source in still if source in self._closed or not _is_being_written(source.path)
        }
        return [source for source in still if source in self._closed]


def _is_being_written(path: str) -> bool:
    """Linux refuses a read lease on such a file. Elsewhere, or on another's file, we cannot know."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
            # The default signal of a broken lease would end us.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
