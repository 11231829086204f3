"""The CPU time of a call, with that of the processes that work for it, such as the PDF reader's."""

import time
from collections.abc import Callable
from contextlib import suppress
from resource import RUSAGE_CHILDREN, getrusage

import psutil


def cpu_seconds(work: Callable[[], object]) -> float:
    """A process that is still running tells its time only to a hundredth of a second."""
    children = _seconds_of_children()
    started = time.process_time()
    work()
    own = time.process_time() - started
    return own + _seconds_of_children() - children


def _seconds_of_children() -> float:
    ended = getrusage(RUSAGE_CHILDREN)
    seconds = ended.ru_utime + ended.ru_stime
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = child.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return seconds
