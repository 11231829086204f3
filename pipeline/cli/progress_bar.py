"""A progress bar on standard error, fed by the transforms that run in this process."""

import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from supergram.plan import progress

_SECONDS_BETWEEN_LINES = 30
Show = Callable[[str, int, int | None], None]


class _Position:
    """How far each step has come. A step's total is what the one before it did."""

    def __init__(self) -> None:
        self._done = Counter[str]()
        self._lock = threading.Lock()

    def advance(self, step: str, amount: int) -> tuple[str, int, int | None]:
        """The step in words, how much of it is done, and of how much, where that is known."""
        with self._lock:
            self._done[step] += amount
            done = self._done[step]
        if step == progress.READ:
            return f"Read {done:,} documents", done, None
        total = self._done[progress.READ if step == progress.TOKENIZE else progress.SEGMENTS]
        return re.sub("(?<=.)(?=[A-Z])", " ", step).capitalize(), done, total


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar on a terminal. In a log, a line every half minute."""
    position = _Position()
    with _bar() if sys.stderr.isatty() else _lines() as show:

        def listen(step: str, amount: int) -> None:
            state = position.advance(step, amount)
            if step != progress.SEGMENTS:
                show(*state)

        progress.listeners.append(listen)
        try:
            yield
        finally:
            progress.listeners.remove(listen)


@contextmanager
def _bar() -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    layout = ("{task.description:<26}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*layout, console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda words, done, total: bar.update(
            task, description=words, completed=done, total=total and total + 1
        )


@contextmanager
def _lines() -> Iterator[Show]:
    last = time.monotonic()

    def show(words: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{words}: {done / total:.0%}" if total else words, file=sys.stderr)

    yield show
