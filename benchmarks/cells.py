"""The cells of some rows of the table of features: after a warm-up, each runs in a fork of this process."""

import gc
import json
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from typing import TypeVar

import psutil

from benchmarks.feature_calls import prepare
from benchmarks.measure import BYTES_PER_RSS_UNIT
from benchmarks.stopwatch import cpu_seconds
from pipeline.cli.process import tune_process

T = TypeVar("T")


def _seconds(feature: str, interface: str, corpus: str) -> float:
    with tempfile.TemporaryDirectory(prefix="supergram-cell-") as folder:
        return cpu_seconds(prepare(feature, interface, Path(corpus), Path(folder)))


def _cost(*cell: str) -> tuple[float, float]:
    """CPU seconds, and the peak MiB of the largest process."""
    seconds = _seconds(*cell)
    # The peak of a child, such as the PDF reader, is told only once it has ended.
    for child in (children := psutil.Process().children()):
        child.kill()
    psutil.wait_procs(children)
    peak = max(getrusage(who).ru_maxrss for who in (RUSAGE_SELF, RUSAGE_CHILDREN))
    return seconds, peak * BYTES_PER_RSS_UNIT / 2**20


def _in_a_fork(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, get_context("fork"), _forget_threads) as pool:
        return pool.submit(function, *arguments).result()


def _forget_threads() -> None:
    """Beam's pool would wait for ever on the idle threads of the warm-up, which a fork lacks."""
    if pools := sys.modules.get("apache_beam.utils.thread_pool_executor"):
        pools.shared_unbounded_instance().__init__()


def cells_of(feature: str, interface: str, corpora: list[str]) -> list[tuple[float, float]]:
    """The first of the corpora is for warming up."""
    _seconds(feature, interface, corpora[0])
    gc.collect()
    return [_in_a_fork(_cost, feature, interface, corpus) for corpus in corpora[1:]]


def main(orders: Path) -> None:
    """Replaces each row's arguments for `cells_of`, in a JSON file, by its answer."""
    tune_process()
    rows = json.loads(orders.read_text())
    feature, interface, corpora = rows[0]
    _seconds(feature, interface, corpora[0])  # Loads the libraries that the rows share.
    # What one row loads besides must not count in the memory of the next.
    orders.write_text(json.dumps([_in_a_fork(cells_of, *row) for row in rows]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
