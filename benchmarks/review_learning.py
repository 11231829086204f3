"""How many true terms a reviewer meets when the review page learns, with ACTER's gold lists answering."""

import argparse
import json
import logging
import shutil
import subprocess
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

import supergram
from benchmarks import markdown
from benchmarks.quality import LANGUAGES, gold_of
from supergram.termbase.evaluation.metrics import evaluate
from supergram.termbase.exports.learning_data import learning_signals
from supergram.termbase.exports.report_data import best_terms

DECISIONS = 1000
_LEAST_ENGLISH_GAIN = 0.18
# The page's constants were chosen on the last two, in English.
_DOMAINS = ("wind", "corp", "equi")
_LEARNING = files("supergram.termbase.exports") / "page" / "learning.js"


class TrueTerms(NamedTuple):
    fixed: int
    learnt: int

    @property
    def gain(self) -> float:
        return self.learnt / self.fixed - 1

    @property
    def cells(self) -> list[str]:
        return [str(self.fixed), str(self.learnt), f"{self.gain:+.1%}"]


def order_met(terms: pa.Table, is_term: Sequence[bool]) -> list[int]:
    """The rows that a reviewer decides who always takes the best undecided one."""
    task = {
        "terms": terms["term"].to_pylist(),
        "languages": terms["language"].to_pylist(),
        "signals": learning_signals(terms),
        "answers": [1 if answer else -1 for answer in is_term],
        "decisions": min(DECISIONS, len(terms)),
    }
    command = ["node", str(Path(__file__).with_suffix(".mjs")), str(_LEARNING)]
    return json.loads(subprocess.check_output(command, input=json.dumps(task).encode()))


def true_places(terms: pa.Table, gold: Sequence[str]) -> int:
    """Gold terms in the first places by the protocol, where each variant takes a place too."""
    ranks = pa.array(range(1, len(terms) + 1))
    in_order = terms.drop_columns("rank").append_column("rank", ranks)
    (first, *_) = evaluate(in_order, gold, band=DECISIONS).bands
    return round(first.precision * first.last)


def review(folder: Path, method: str) -> tuple[TrueTerms, TrueTerms]:
    """By decisions, and by places."""
    result = supergram.extract(supergram.read(folder / "texts"), method=method, occurrences=False)
    terms, gold = best_terms(result, len(result.terms)), gold_of(folder / "terms.tsv")
    listed = {term.lower() for term in gold}
    forms = ([row["term"], *row["variants"]] for row in terms.select(["term", "variants"]).to_pylist())
    is_term = [any(form.lower() in listed for form in own) for own in forms]
    learnt = order_met(terms, is_term)
    orders = (list(range(len(learnt))), learnt)
    by_decision = [sum(is_term[row] for row in order) for order in orders]
    by_place = [true_places(terms.take(order), gold) for order in orders]
    return TrueTerms(*by_decision), TrueTerms(*by_place)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review_learning", description=__doc__)
    parser.add_argument("acter", type=Path)
    parser.add_argument("--method", default="blend")
    options = parser.parse_args()
    if not shutil.which("node"):
        parser.error("node is not on PATH. Install Node.js, which runs the page's code.")
    logging.disable(logging.WARNING)
    found = {
        (code, name): review(options.acter / code / name, options.method)
        for code in LANGUAGES
        for name in _DOMAINS
    }
    rows = [[", ".join(corpus), *decided.cells, *placed.cells] for corpus, (decided, placed) in found.items()]
    header = ["Corpus", "Fixed", "Learning", "Gain", "Fixed, places", "Learning, places", "Gain, places"]
    print(markdown.table(header, rows))
    english = TrueTerms(*map(sum, zip(*(found["en", name][0] for name in _DOMAINS), strict=True)))
    if english.gain < _LEAST_ENGLISH_GAIN and options.method == "blend":
        raise SystemExit(f"Learning gains {english.gain:.1%} in English, under {_LEAST_ENGLISH_GAIN:.0%}.")


if __name__ == "__main__":
    main()
