"""Runs PDFium in a process of its own, which can be ended.

A small PDF can unpack, or multiply through forms, without bound. PDFium cannot be interrupted, and aborts
its process when memory runs out. It is not thread-safe either, so each process takes one file at a time.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from supergram.files.children import ChildEndedError, Children
from supergram.model.errors import UnreadableError
from supergram.reading.limits import Allowance

T = TypeVar("T")

_OUT_OF_MEMORY, _OUT_OF_TIME = 71, 72  # exit statuses
_WATCH_SECONDS = 0.02
# The statuses of a process that could not start, or that was ended from outside by SIGKILL or SIGTERM.
_NO_FAULT_OF_THE_FILE = (1, -9, -15)
_WAY_OUT = "Split it, or save it as plain text."
_READERS = Children()


def run_isolated(function: Callable[[bytes], T], data: bytes, allowance: Allowance) -> T:
    """What `function(data)` returns or raises, or an UnreadableError if it uses more than it is allowed."""
    try:
        return _READERS.call(_run_watched, function, data, allowance)
    except ChildEndedError as ended:
        raise _failure(ended.status, allowance) from None


def _run_watched(function: Callable[[bytes], T], data: bytes, allowance: Allowance) -> T:
    with _watched(allowance):
        return function(data)


def _failure(status: int, allowance: Allowance) -> Exception:
    if status in _NO_FAULT_OF_THE_FILE:
        return ChildProcessError(f"the process that reads PDFs ended with status {status}")
    limits = {
        _OUT_OF_MEMORY: f"{allowance.megabytes:,.0f} MB of memory",
        _OUT_OF_TIME: f"{allowance.seconds:,.0f} s of processor time",
    }
    if status in limits:
        return UnreadableError(
            f"its pages unpack to too much: they are over the limit of {limits[status]} "
            f"for a PDF of its size. {_WAY_OUT}"
        )
    return UnreadableError(f"it is damaged or does not fit in memory: the PDF library crashed. {_WAY_OUT}")


@contextmanager
def _watched(allowance: Allowance) -> Iterator[None]:
    """By a thread, since only Linux enforces a limit on a process's memory."""
    import psutil

    memory, parent, finished = psutil.Process().memory_info, os.getppid(), threading.Event()
    most_bytes = memory().rss + allowance.megabytes * 10**6
    deadline = time.process_time() + allowance.seconds

    def watch() -> None:
        while not finished.wait(_WATCH_SECONDS):
            if memory().rss > most_bytes:
                os._exit(_OUT_OF_MEMORY)
            if time.process_time() > deadline or os.getppid() != parent:
                os._exit(_OUT_OF_TIME)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
