"""Runs PDFium in a process of its own, which can be ended.

A small PDF can unpack, or multiply through forms, without bound. PDFium cannot be interrupted, and aborts
its process when memory runs out. It is not thread-safe either, so the process takes one file at a time.
"""

import atexit
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from supergram.model.errors import UnreadableError
from supergram.reading.limits import Allowance

T = TypeVar("T")

_OUT_OF_MEMORY, _OUT_OF_TIME = 71, 72  # exit statuses
_WATCH_SECONDS = 0.02
# The statuses of a process that could not start, or that was ended from outside by SIGKILL or SIGTERM.
_NO_FAULT_OF_THE_FILE = (1, -9, -15)
_WAY_OUT = "Split it, or save it as plain text."


class _Child:
    """Started for the first file, and kept until a file ends it."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: object, allowance: Allowance) -> Any:
        with self._lock:
            process = self._running()
            assert process.stdin
            assert process.stdout
            try:
                pickle.dump((request, allowance), process.stdin)
                process.stdin.flush()
                return pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                raise _failure(process.wait(), allowance) from None
            except BaseException:
                self.stop()  # Or its answer would be taken for that of the next file.
                raise

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()
            process.wait()

    def _running(self) -> subprocess.Popen[bytes]:
        if not self._process or self._process.poll() is not None:
            self.stop()
            # Not by multiprocessing, which would run the user's script again or fork its threads.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # NumPy's BLAS would start a spinning thread for each core.
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            )
        return self._process


_CHILD = _Child()
atexit.register(_CHILD.stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_CHILD.forget)


def run_isolated(function: Callable[[bytes], T], data: bytes, allowance: Allowance) -> T:
    """What `function(data)` returns or raises, or an UnreadableError if it uses more than it is allowed."""
    answer = _CHILD.ask((function, data), allowance)
    if isinstance(answer, Exception):
        raise answer
    return answer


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


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    gc.set_threshold(100_000)  # A document's lines are many, and last until it is done.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent is gone.
        while True:
            (function, data), allowance = pickle.load(sys.stdin.buffer)
            with _watched(allowance):
                try:
                    answer = function(data)
                except Exception as error:
                    answer = error
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
