"""Time every feature through each of its interfaces, at several sizes and on several shapes of input.

A cell is CPU seconds after a warm-up, so start-up is left out, and the peak MiB of the whole process.
"""

import argparse
import json
import math
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from benchmarks import markdown
from benchmarks.cells import FEATURES, INTERFACES
from benchmarks.commands import SAMPLE, extract_command, module_command
from benchmarks.measure import measure
from benchmarks.shapes import FORMATS, LANGUAGES, SHAPES

_WARM_UP_WORDS = 1000

Cell = Sequence[float] | None  # Seconds and MiB, or None if it would have been over the budget.


def train_rules(scratch: Path) -> Path:
    """Rules that find the sample's noun phrases: what they say does not change their cost."""
    measure(extract_command([SAMPLE], scratch / "sample", ("--method", "pos")))
    listing = "import supergram, sys; terms = supergram.load(sys.argv[1]).terms['term'].to_pylist()\n"
    listing += "open(sys.argv[2], 'w', encoding='utf-8').write('\\n'.join(terms))"
    measure([sys.executable, "-c", listing, str(scratch / "sample"), str(scratch / "gold.txt")])
    measure(
        module_command(
            "pipeline", "train", SAMPLE, "--gold", scratch / "gold.txt", "-o", scratch / "rules.json"
        )
    )
    return scratch / "rules.json"


def cases() -> Iterator[tuple[str, str, str]]:
    """Each shape, feature and interface. On the odd shapes, a feature goes through its first interface."""
    for shape in SHAPES:
        for feature, interfaces in FEATURES.items():
            yield from ((shape, feature, one) for one in (interfaces if shape == "law" else interfaces[:1]))
    for shapes, feature in ((LANGUAGES, "blend"), (FORMATS, "read")):
        yield from ((shape, feature, interface) for shape in shapes for interface in INTERFACES)


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    inputs: Path
    sizes: list[int]
    budget: float

    def cells(self, shapes: list[str], feature: str, interface: str) -> list[list[Cell]]:
        corpora = [
            [str(self._corpus(shape, size)) for size in (_WARM_UP_WORDS, *self.sizes)] for shape in shapes
        ]
        order = {"feature": feature, "interface": interface, "corpora": corpora}
        answer = self.scratch / "cells.json"
        answer.write_text(json.dumps(order | {"sizes": self.sizes, "budget": self.budget}))
        measure(module_command("benchmarks.cells", answer))
        return json.loads(answer.read_text())

    def _corpus(self, shape: str, words: int) -> Path:
        """Made in child processes, since their peak memory would start at ours."""
        corpus = self.inputs / f"{shape}-{words}" / "in"
        if not corpus.exists():
            corpus.mkdir(parents=True)
            measure(module_command("benchmarks.shapes", shape, str(words), self.data, corpus))
            if shape in SHAPES:
                measure(extract_command([corpus], corpus.with_name("out")))
                shutil.copy(self.scratch / "rules.json", corpus.parent)
        return corpus

    def row(self, cells: list[Cell]) -> list[str]:
        """The cells, then the most that time and memory grow for ten times the words."""
        run = [(words, cell) for words, cell in zip(self.sizes, cells, strict=True) if cell]
        growths = (
            max((b[at] / a[at]) ** (1 / math.log10(more / fewer)) for (fewer, a), (more, b) in pairwise(run))
            for at in range(2 if len(run) > 1 else 0)
        )
        shown = [f"{cell[0]:.3f} s, {cell[1]:,.0f} MiB" if cell else "over budget" for cell in cells]
        return [*shown, ", ".join(f"{growth:.1f}" for growth in growths)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with canada/ and formats/ in it")
    parser.add_argument("--words", type=int, nargs="+", default=[2000, 170_000, 1_700_000, 17_000_000])
    parser.add_argument("--only", default="", metavar="REGEX", help='rows to run, as in "law, blend, python"')
    parser.add_argument("--budget", type=float, default=120, help="skip a cell that would take more seconds")
    parser.add_argument(
        "--inputs", type=Path, metavar="FOLDER", help="keep the inputs there, for the next run"
    )
    options = parser.parse_args()

    shapes = defaultdict(list)
    for shape, feature, interface in cases():
        if re.search(options.only, f"{shape}, {feature}, {interface}"):
            shapes[feature, interface].append(shape)
    rows = []
    with tempfile.TemporaryDirectory(prefix="supergram-features-") as folder:
        inputs = (options.inputs or Path(folder)).resolve()
        bench = Bench(options.data.resolve(), Path(folder), inputs, options.words, options.budget)
        train_rules(bench.scratch)
        for (feature, interface), own in shapes.items():
            for shape, cells in zip(own, bench.cells(own, feature, interface), strict=True):
                rows.append([feature, interface, shape, *bench.row(cells)])
                print(*rows[-1], sep=" | ", file=sys.stderr)
    sizes = (f"{words:,} words" for words in options.words)
    print(markdown.table(["Feature", "Interface", "Shape", *sizes, "Growth of time, memory"], rows))


if __name__ == "__main__":
    main()
