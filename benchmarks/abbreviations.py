"""Precision and recall of abbreviations on the Ab3P corpus: python -m benchmarks.abbreviations FOLDER."""

import json
import sys
from pathlib import Path

from supergram.legal.glossary.abbreviations import find_abbreviations

Pairs = set[tuple[str, ...]]


def gold_pairs(folder: Path) -> Pairs:
    rows = (folder / "abbreviations.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {tuple(cell.strip().lower() for cell in row.split("\t")) for row in rows}


def found_pairs(folder: Path) -> Pairs:
    with (folder / "abstracts.jsonl").open(encoding="utf-8") as lines:
        return {
            (record["id"], found.abbreviation.lower(), found.expansion.lower())
            for record in map(json.loads, lines)
            for found in find_abbreviations(record["text"], "en")
        }


def score(folder: Path) -> tuple[float, float]:
    """Precision and recall over the pairs of each record, ignoring case."""
    gold, found = gold_pairs(folder), found_pairs(folder)
    right = len(gold & found)
    return right / max(1, len(found)), right / len(gold)


if __name__ == "__main__":
    print("precision {:.3f}, recall {:.3f}".format(*score(Path(sys.argv[1]))))
