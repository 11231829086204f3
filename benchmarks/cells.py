"""The cells of one feature and interface: after a warm-up, each runs in a fork of this process."""

import gc
import json
import operator
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from typing import Any

import supergram
from benchmarks.commands import SAMPLE
from benchmarks.measure import BYTES_PER_RSS_UNIT
from pipeline.cli import main as command
from pipeline.cli.process import tune_process
from supergram.methods import METHODS
from supergram.termbase.exports.writers import WRITERS

INTERFACES = ("python", "command", "beam")
EXTRACTIONS = [*METHODS, "document scope"]
# The interfaces that offer each feature.
FEATURES = (
    dict.fromkeys(EXTRACTIONS, INTERFACES)
    | dict.fromkeys([*(f"export {name}" for name in WRITERS), "report"], INTERFACES[:2])
    | {"update": ("command",), "show": ("command",), "show term": ("command",), "annotate": ("python",)}
)

Work = Callable[[], object]


def prepare(feature: str, interface: str, corpus: Path, folder: Path) -> Work:
    """`corpus` has a result beside it, named `out`, and rules, named `rules.json`."""
    if feature in EXTRACTIONS:
        return _extraction(feature, interface, corpus, folder / "out")
    if feature == "read":
        return _reading(interface, corpus, folder / "out")
    out, file = corpus.with_name("out"), folder / "file"
    verb, _, detail = feature.partition(" ")
    if feature == "update":
        shutil.copytree(out, folder / "out", symlinks=True)
        (folder / "new.txt").write_text(SAMPLE.read_text(encoding="utf-8") + "\nAmended.", encoding="utf-8")
        return _command("update", folder / "new.txt", "-o", folder / "out", "--quiet")
    if feature == "annotate":
        result, texts = supergram.load(out), [document.text for document in supergram.read(corpus)]
        return lambda: list(map(result.annotate, texts))
    if verb == "show":
        top_term = supergram.load(out).terms["term"].slice(0, 1).to_pylist()
        return _command("show", out, *(top_term if detail else []))
    if interface == "command":
        return _command(verb, out, "-o", file, *(["--format", detail, "--top", "30000"] if detail else []))
    return lambda: (
        supergram.load(out).export(file, detail, top=30_000) if detail else supergram.load(out).report(file)
    )


def _extraction(feature: str, interface: str, corpus: Path, out: Path) -> Work:
    options: dict[str, Any] = {"scope": "document"} if feature == "document scope" else {"method": feature}
    for name in METHODS[options.get("method", "blend")].needs:
        options[name] = SAMPLE if name == "reference" else corpus.with_name("rules.json")
    if interface == "python":
        return lambda: supergram.extract(supergram.read(corpus), **options).occurrences
    if interface == "command":
        return _command(
            "extract", corpus, "-o", out, "--quiet", *(f"--{name}={value}" for name, value in options.items())
        )

    from transforms import ExtractTerms, WriteTables

    return _on_beam(corpus, ExtractTerms(**options), WriteTables(str(out)))


def _reading(interface: str, corpus: Path, out: Path) -> Work:
    """The command cannot only read, so it runs its lightest method."""
    if interface == "python":
        return lambda: deque(supergram.read(corpus), maxlen=0)
    if interface == "beam":
        return _on_beam(corpus)
    return _command(
        "extract", corpus, "-o", out, "--quiet", "--method=frequency", "--all-versions", "--no-occurrences"
    )


def _on_beam(corpus: Path, *steps: Any) -> Work:
    from pipeline.runners.beam_options import make_pipeline
    from transforms import ReadDocuments

    def run() -> None:
        pipeline = make_pipeline([], None)
        reduce(operator.or_, steps, pipeline | ReadDocuments(str(corpus)))
        pipeline.run().wait_until_finish()

    return run


def _command(*arguments: object) -> Work:
    def run() -> None:
        if status := command(list(map(str, arguments))):
            raise SystemExit(status)

    return run


def cost_of(feature: str, interface: str, corpus: str) -> tuple[float, float]:
    """CPU seconds, and the peak MiB of this process."""
    with tempfile.TemporaryDirectory(prefix="supergram-cell-") as folder:
        work = prepare(feature, interface, Path(corpus), Path(folder))
        started = time.process_time()
        work()
        seconds = time.process_time() - started
    return seconds, getrusage(RUSAGE_SELF).ru_maxrss * BYTES_PER_RSS_UNIT / 2**20


def _in_a_fork(*cell: str) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("fork"), _forget_threads) as pool:
        return pool.submit(cost_of, *cell).result()


def _forget_threads() -> None:
    """Beam's pool would wait for ever on the idle threads of the warm-up, which a fork lacks."""
    if pools := sys.modules.get("apache_beam.utils.thread_pool_executor"):
        pools.shared_unbounded_instance().__init__()


def cells_of(
    feature: str, interface: str, corpora: list[list[str]], sizes: list[int], budget: float
) -> Iterator[list[tuple[float, float] | None]]:
    """A row for each shape's corpora, of which the first is for warming up."""
    for warm_up, *own in corpora:
        cost_of(feature, interface, warm_up)
        gc.collect()
        row: list[tuple[float, float] | None] = []
        seconds: list[float] = []
        for words, corpus in zip(sizes, own, strict=True):
            done = len(seconds)
            if (
                done > 1
                and (seconds[-1] - seconds[-2]) / (sizes[done - 1] - sizes[done - 2]) * words > budget
            ):
                row.append(None)
            else:
                row.append(cost := _in_a_fork(feature, interface, corpus))
                seconds.append(cost[0])
        yield row


def main(order: Path) -> None:
    """Replaces the arguments of `cells_of`, in a JSON file, by its answer."""
    tune_process()
    order.write_text(json.dumps(list(cells_of(**json.loads(order.read_text())))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
