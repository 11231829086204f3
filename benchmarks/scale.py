"""Time and memory of the default method on large synthetic corpora of several shapes."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from benchmarks import markdown
from benchmarks.commands import SAMPLE, extract_command
from benchmarks.measure import measure

# A title, the file, its words, and the words of each document.
SHAPES = [
    ("10 million words", "small.jsonl", 10_000_000, 4000),
    ("100 million words", "large.jsonl", 100_000_000, 4000),
    ("One text of 500 MB", "one.txt", 92_000_000, 4000),
    ("A million documents of 20 words", "tiny.jsonl", 20_000_000, 20),
]
_WRITE = """import pathlib, sys, benchmarks.synthetic
benchmarks.synthetic.write(pathlib.Path(sys.argv[1]), *map(int, sys.argv[2:]))"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    options = parser.parse_known_args()[1]
    rows = []
    for title, name, *sizes in SHAPES:
        with tempfile.TemporaryDirectory(prefix="supergram-scale-") as scratch:
            corpus, out = Path(scratch, name), Path(scratch, "out")
            measure([sys.executable, "-c", _WRITE, str(corpus), *map(str, sizes)])
            measure(extract_command([SAMPLE], out, options))
            cost = measure(extract_command([corpus], out, options))
            words = json.loads((out / "run.json").read_text())["totals"]["words"]
            figures = (corpus.stat().st_size / 1e6, cost.wall_seconds, cost.peak_bytes / 2**20)
        rows.append(
            [title, f"{cost.cpu_seconds / words * 1e6:.2f}", *(f"{figure:,.0f}" for figure in figures)]
        )
    print(markdown.table(["Synthetic corpus", "CPU s per million words", "MB", "Wall s", "Peak MiB"], rows))


if __name__ == "__main__":
    main()
