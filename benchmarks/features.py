"""Time every feature through each of its interfaces, and the default method on several shapes of input.

A cell is CPU seconds after a warm-up, so start-up is left out, and the peak MiB of the largest process.
"""

import argparse
import json
import math
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks import markdown
from benchmarks.commands import SAMPLE, extract_command, module_command
from benchmarks.feature_calls import EXTRACTIONS, FEATURES, INTERFACES
from benchmarks.measure import measure
from benchmarks.shapes import BILINGUAL, FORMATS, SHAPES, WORD_COUNT

_WARM_UP_WORDS = 1000
_WORDS = [2000, 400_000, 4_000_000]
_MOST_GROWTH = 12


class Case(NamedTuple):
    feature: str
    interface: str
    shape: str


class Cell(NamedTuple):
    words: int
    seconds: float
    mebibytes: float


def cases() -> Iterator[Case]:
    for feature, interfaces in FEATURES.items():
        yield from (Case(feature, interface, "law") for interface in interfaces)
    for feature, shapes in {"blend": SHAPES, "equivalents": BILINGUAL, "read": FORMATS}.items():
        yield from (Case(feature, one, shape) for shape in shapes if shape != "law" for one in INTERFACES)


def growth(cells: Sequence[Cell]) -> tuple[float, float]:
    """Of time and of memory between the two largest inputs, scaled to exactly ten times the words."""
    small, large = cells[-2:]
    if large.words <= small.words:
        return math.nan, math.nan  # Both sizes came to one whole file.
    power = 1 / math.log10(large.words / small.words)
    return (large.seconds / small.seconds) ** power, (large.mebibytes / small.mebibytes) ** power


def row(case: Case, cells: Sequence[Cell], sizes: Sequence[int]) -> list[str]:
    return [*case, *map(_shown, cells, sizes), *(f"{factor:.1f}" for factor in growth(cells))]


def _shown(cell: Cell, size: int) -> str:
    """An input of whole files may be far from the size in the header."""
    words = "" if math.isclose(cell.words, size, rel_tol=0.15) else f"({cell.words:,} words) "
    return f"{words}{cell.seconds:.3f} s, {cell.mebibytes:,.0f} MiB"


def report(results: dict[Case, list[Cell]], sizes: Sequence[int]) -> str:
    header = ["Feature", "Interface", "Shape", *(f"{words:,} words" for words in sizes), "Time ×", "Memory ×"]
    rows = {case: row(case, cells, sizes) for case, cells in results.items()}
    steep = [rows[case] for case, cells in results.items() if max(growth(cells)) > _MOST_GROWTH]
    verdict = f"At ten times the words, {len(steep)} of {len(rows)} rows grow more than {_MOST_GROWTH} times."
    parts = [markdown.table(header, list(rows.values())), verdict]
    return "\n\n".join([*parts, markdown.table(header, steep)] if steep else parts)


@dataclass(frozen=True)
class Bench:
    """The inputs are made in child processes, since the peak memory of later ones would start at ours."""

    data: Path
    scratch: Path
    inputs: Path
    sizes: list[int]

    def write_gold_and_rules(self) -> None:
        """The sample's noun phrases and Canada's defined terms. Any rules cost the same to apply."""
        out, gold, rules = self.scratch / "sample", self.inputs / "gold.txt", self.inputs / "rules.json"
        if rules.exists():
            return
        measure(extract_command([SAMPLE], out, ("--method", "pos")))
        listing = "import supergram, sys; terms = supergram.load(sys.argv[1]).terms['term'].to_pylist()\n"
        listing += "open(sys.argv[2], 'w', encoding='utf-8').write('\\n'.join(terms))"
        measure([sys.executable, "-c", listing, str(out), str(gold)])
        defined = (self.data / "canada/acts-en-defined.tsv").read_text("utf-8").splitlines()[1:]
        with open(gold, "a", encoding="utf-8") as file:
            file.writelines("\n" + line.split("\t")[1] for line in defined)
        measure(module_command("pipeline", "train", SAMPLE, "--gold", gold, "-o", rules))

    def run(self, group: Sequence[Case]) -> Iterator[tuple[Case, list[Cell]]]:
        orders = [(case.feature, case.interface, list(map(str, self._corpora(case.shape)))) for case in group]
        (answer := self.scratch / "cells.json").write_text(json.dumps(orders))
        measure(module_command("benchmarks.cells", answer))
        for case, costs in zip(group, json.loads(answer.read_text()), strict=True):
            words = [int(one.with_name(WORD_COUNT).read_text()) for one in self._corpora(case.shape)[1:]]
            yield case, [Cell(count, *cost) for count, cost in zip(words, costs, strict=True)]

    def _corpora(self, shape: str) -> list[Path]:
        """One to warm up with, then one of each size."""
        corpora = {words: self.inputs / f"{shape}-{words}" / "in" for words in (_WARM_UP_WORDS, *self.sizes)}
        for words, corpus in corpora.items():
            if not corpus.with_name(WORD_COUNT).exists():
                measure(module_command("benchmarks.shapes", shape, str(words), self.data, corpus))
            if shape == "law" and not corpus.with_name("out").exists():
                measure(extract_command([corpus], corpus.with_name("out")))
        return [corpora[words] for words in (_WARM_UP_WORDS, *self.sizes)]


def _groups(chosen: Sequence[Case]) -> list[list[Case]]:
    """Cases that load the same libraries share a process, since loading takes longer than most cells."""
    groups = defaultdict(list)
    for case in chosen:
        verb = "extract" if case.feature in EXTRACTIONS else case.feature.split()[0]
        groups[verb, case.interface].append(case)
    return list(groups.values())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with canada/, formats/ and national/ in it")
    parser.add_argument("--words", type=int, nargs="+", default=_WORDS, help="two or more sizes")
    parser.add_argument("--only", default="", metavar="REGEX", help='rows to run, as in "blend, python, law"')
    parser.add_argument(
        "--inputs", type=Path, metavar="FOLDER", help="keep the inputs there, for the next run"
    )
    options = parser.parse_args()
    if len(sizes := sorted(set(options.words))) < 2:
        parser.error("--words needs two or more sizes, to show how the cost grows")
    if not (chosen := [case for case in cases() if re.search(options.only, ", ".join(case))]):
        parser.error("--only matches no row")

    results = {}
    with tempfile.TemporaryDirectory(prefix="supergram-features-") as folder:
        (inputs := (options.inputs or Path(folder)).resolve()).mkdir(parents=True, exist_ok=True)
        bench = Bench(options.data.resolve(), Path(folder), inputs, sizes)
        bench.write_gold_and_rules()
        for group in _groups(chosen):
            for case, cells in bench.run(group):
                results[case] = cells
                print(*row(case, cells, sizes), sep=" | ", file=sys.stderr)
    print(report({case: results[case] for case in chosen}, sizes))


if __name__ == "__main__":
    main()
