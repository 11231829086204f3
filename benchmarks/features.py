"""Time every feature through each of its interfaces, at several sizes and on several shapes of input.

Each cell is CPU seconds after a warm-up, so start-up is left out, and peak MiB. All of it takes over an hour.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import markdown
from benchmarks.cells import FEATURES
from benchmarks.commands import extract_command, module_command
from benchmarks.measure import measure
from benchmarks.methods import train_rules
from benchmarks.shapes import SHAPES

_WARM_UP_WORDS = 1000
_WRITE = """import pathlib, sys, benchmarks.shapes
benchmarks.shapes.SHAPES[sys.argv[1]](*map(pathlib.Path, sys.argv[2:4]), int(sys.argv[4]))"""


def corpus_of(shape: str, words: int, data: Path, scratch: Path) -> Path:
    """Made in child processes, since their peak memory would start at ours."""
    corpus = scratch / f"{shape}-{words}" / "in"
    if not corpus.exists():
        corpus.mkdir(parents=True)
        measure([sys.executable, "-c", _WRITE, shape, str(corpus), str(data), str(words)])
        measure(extract_command([corpus], corpus.with_name("out")))
        shutil.copy(scratch / "rules.json", corpus.parent)
    return corpus


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with canada/ in it")
    parser.add_argument("--words", type=int, nargs="+", default=[2000, 200_000, 17_000_000])
    parser.add_argument("--only", default="", metavar="REGEX", help='rows to run, as in "law, blend, python"')
    options = parser.parse_args()
    cases = [
        (shape, feature, interface)
        for shape in SHAPES
        for feature in FEATURES
        for interface in FEATURES[feature]
    ]
    rows = []
    with tempfile.TemporaryDirectory(prefix="supergram-features-") as folder:
        data, scratch = options.data.resolve(), Path(folder)
        train_rules(scratch)
        for shape, feature, interface in (case for case in cases if re.search(options.only, ", ".join(case))):
            rows.append([shape, feature, interface])
            for words in options.words:
                corpora = (corpus_of(shape, size, data, scratch) for size in (_WARM_UP_WORDS, words))
                cost = measure(
                    module_command("benchmarks.cells", feature, interface, *corpora, scratch / "seconds")
                )
                seconds = json.loads((scratch / "seconds").read_text())
                rows[-1].append(f"{seconds:.2f} s, {cost.peak_bytes / 2**20:,.0f} MiB")
            print(*rows[-1], sep=" | ", file=sys.stderr)
    print(
        markdown.table(
            ["Shape", "Feature", "Interface", *(f"{words:,} words" for words in options.words)], rows
        )
    )


if __name__ == "__main__":
    main()
