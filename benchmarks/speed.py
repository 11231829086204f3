"""Time the whole extract command beside its peers on one corpus, and print a Markdown table."""

import argparse
import importlib.util
import json
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks import markdown
from benchmarks.commands import SAMPLE, extract_command, module_command
from benchmarks.measure import Cost, measure
from benchmarks.peers import PEERS

METHODS = ("blend", "cps2")
_ALONE = "blend, one worker"
# The library's tables are put together on first use, so the largest is asked for.
_LIBRARY = """import sys, pipeline.cli.process as process
process.tune_process()
import supergram
supergram.extract(supergram.read(*sys.argv[2:]), method=sys.argv[1]).occurrences"""


def median_costs(commands: Mapping[str, Sequence[str]], runs: int, result: Path) -> dict[str, Cost]:
    """Each command's run of median CPU time. They take turns, so that a busy moment slows all alike."""
    costs = defaultdict(list)
    for _ in range(runs):
        for title, command in commands.items():
            shutil.rmtree(result, ignore_errors=True)  # Or a run would pay for removing the last one.
            costs[title].append(cost := measure(command))
            print(f"{title}: {cost.cpu_seconds:.2f} CPU s", file=sys.stderr)
    return {title: sorted(own, key=lambda cost: cost.cpu_seconds)[runs // 2] for title, own in costs.items()}


def files_for_peers(corpus: Sequence[str], result: Path, scratch: Path) -> Sequence[str]:
    """The corpus itself if the peers can read it, and otherwise the text that the product read from it."""
    if all(path.endswith((".jsonl", ".jsonl.gz")) and os.path.isfile(path) for path in corpus):
        return corpus
    converted = scratch / "corpus.jsonl"
    # In a child, or the memory that this takes would count towards the peers' peaks.
    measure(module_command("benchmarks.json_lines", result, converted))
    return [str(converted)]


def compare(corpus: Sequence[str], scratch: Path, runs: int) -> tuple[int, dict[str, Cost]]:
    """The number of words in the corpus, and the cost of each row."""
    result = scratch / "result"
    commands = {}
    for method in METHODS:
        for inputs, suffix in ((corpus, ""), ([str(SAMPLE)], ", start-up")):
            commands[f"{method}{suffix}"] = extract_command(inputs, result, ("--method", method))
            commands[f"{method}, library{suffix}"] = [sys.executable, "-c", _LIBRARY, method, *inputs]
    commands[_ALONE] = extract_command(corpus, result, ("--workers", "1"))
    measure(extract_command(corpus, result))  # This also compiles, which is paid once for each install.
    files = files_for_peers(corpus, result, scratch)
    commands |= {peer.title: module_command("benchmarks.peers", name, *files) for name, peer in PEERS.items()}
    words = json.loads((result / "run.json").read_text(encoding="utf-8"))["totals"]["words"]
    return words, median_costs(commands, runs, result)


def report(words: int, costs: Mapping[str, Cost]) -> str:
    header = ["Program", "Words per CPU second", "CPU s", "Wall s", "Peak MiB"]
    header += [f"Speed / {name}" for name in PEERS]
    rows = [
        [
            title,
            f"{words / cost.cpu_seconds:,.0f}",
            f"{cost.cpu_seconds:.2f}",
            f"{cost.wall_seconds:.2f}",
            f"{cost.peak_bytes / 2**20:,.0f}",
            *(f"{costs[peer.title].cpu_seconds / cost.cpu_seconds:.2f}" for peer in PEERS.values()),
        ]
        for title, cost in costs.items()
        if "start-up" not in title
    ]
    overheads = []
    for method in METHODS:
        command, library = (
            costs[title].cpu_seconds - costs[f"{title}, start-up"].cpu_seconds
            for title in (method, f"{method}, library")
        )
        overheads.append(f"{method}: {command:.2f} s against {library:.2f}, {command / library:.2f} times")
    return (
        f"{words:,} words. Ratios compare words per CPU second.\n\n{markdown.table(header, rows)}\n\n"
        f"Beyond start-up, the command against the library. {'; '.join(overheads)}.\n\n"
        f"All workers against one: {costs[_ALONE].wall_seconds / costs['blend'].wall_seconds:.2f} times."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="a local file, folder or glob")
    parser.add_argument("--runs", type=int, default=3, help="of each program (default: 3)")
    arguments = parser.parse_args()
    if missing := [name for name in PEERS if importlib.util.find_spec(name) is None]:
        raise SystemExit(f"Some peers are not installed. Run: pip install {' '.join(missing)}")
    corpus = [os.path.abspath(path) for path in arguments.corpus]  # The commands run in the checkout.
    with tempfile.TemporaryDirectory(prefix="supergram-speed-") as scratch:
        print(report(*compare(corpus, Path(scratch), arguments.runs)))


if __name__ == "__main__":
    main()
