"""Child processes that each make one call at a time: for work that holds the GIL, or may have to be ended."""

import atexit
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_SERVE = f"from {__name__} import serve; serve()"


class ChildEndedError(ChildProcessError):
    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status

    def __str__(self) -> str:
        return f"a worker's process ended with status {self.status}"


def start_python(program: str, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
    """Not by multiprocessing, which would run the user's script again or fork its threads."""
    # NumPy's BLAS would start a spinning thread for each core.
    own = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, *arguments], env=os.environ | own, **streams
    )


class Children:
    """One is started for each thread that asks while the others are busy, and is kept for the next call."""

    def __init__(self) -> None:
        self._idle: list[subprocess.Popen[bytes]] = []
        atexit.register(self.stop)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._idle.clear)

    def call(self, function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        """What the function returns or raises there."""
        child = self._free_child()
        assert child.stdin
        assert child.stdout
        try:
            pickle.dump((function, arguments, options), child.stdin, pickle.HIGHEST_PROTOCOL)
            child.stdin.flush()
            answer: T | Exception = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(OSError), child:  # It ends, if it has not, once its pipes are closed.
                pass
            raise ChildEndedError(child.wait()) from None
        except BaseException:
            _end(child)  # Or its answer would be taken for that of the next call.
            raise
        self._idle.append(child)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        with suppress(IndexError):
            while True:
                _end(self._idle.pop())

    def _free_child(self) -> "subprocess.Popen[bytes]":
        with suppress(IndexError):
            while (child := self._idle.pop()).poll() is not None:
                _end(child)
            return child
        return start_python(_SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _end(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), child:
        child.kill()
    child.wait()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    gc.set_threshold(100_000)  # What a call makes is many small things, which last until it is done.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent is gone.
        while True:
            function, arguments, options = pickle.load(sys.stdin.buffer)
            try:
                answer = function(*arguments, **options)
            except Exception as error:
                answer = error
            pickle.dump(answer, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
    os._exit(0)
