"""Time the extract command on the sample, first run and warm, beside an empty Beam pipeline."""

import argparse
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from benchmarks import markdown
from benchmarks.commands import SAMPLE, extract_command
from benchmarks.measure import Cost, measure

REPEATS = 5
BASELINE = "Empty Beam pipeline"
EMPTY_PIPELINE = """
import apache_beam as beam
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

with beam.Pipeline(runner=FnApiRunner()) as pipeline:
    pipeline | beam.Create([])
"""


def compare(scratch: Path) -> dict[str, list[Cost]]:
    own_cache = {"NUMBA_CACHE_DIR": str(scratch / "kernels")}

    def extract(output: str) -> Cost:
        return measure(extract_command([SAMPLE], scratch / output), environment=own_cache)

    first = extract("first")
    empty, warm = [], []
    for repeat in range(REPEATS):  # In turns, so that a busy moment slows both alike.
        empty.append(measure([sys.executable, "-c", EMPTY_PIPELINE]))
        warm.append(extract(f"warm-{repeat}"))
    return {BASELINE: empty, "Sample, warm": warm, "Sample, first run (compiles)": [first]}


def report(costs: Mapping[str, Sequence[Cost]]) -> str:
    wall = {title: median(cost.wall_seconds for cost in runs) for title, runs in costs.items()}
    rows = [
        [
            title,
            str(len(runs)),
            f"{wall[title]:.2f}",
            f"{median(cost.cpu_seconds for cost in runs):.2f}",
            f"{wall[title] / wall[BASELINE]:.2f}",
        ]
        for title, runs in costs.items()
    ]
    return markdown.table(["Command", "Runs", "Median wall s", "Median CPU s", "Wall / empty"], rows)


def main() -> None:
    argparse.ArgumentParser(prog="python -m benchmarks.startup", description=__doc__).parse_args()
    with tempfile.TemporaryDirectory(prefix="supergram-startup-") as scratch:
        print(report(compare(Path(scratch))))


if __name__ == "__main__":
    main()
