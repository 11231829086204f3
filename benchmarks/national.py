"""Definitions and sections of national laws against their markup, as XML and as pasted text."""

import argparse
import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import supergram
from benchmarks import markdown
from benchmarks.national_gold import COUNTRIES, Gold, gold_of

# The rules were written from the others.
HELD_OUT = (
    "C-34",
    "P-21",
    "behg",
    "elektrog",
    "lsv",
    "finance",
    "burgerlijk",
    "asp-",
    "ukpga",
    "118s",
    "COMPS-1088",
)


def tally(document: supergram.Document, gold: Gold) -> Counter[str]:
    result = supergram.extract(document, occurrences=False)
    found = {_comparable(term) for term in result.definitions["term"].to_pylist()}
    counts = Counter(terms=len(gold.terms), found=sum(_comparable(term) in found for term in gold.terms))
    for _, number, provision in cited(document, gold):
        counts["passages"] += 1
        counts["cited"] += is_right(provision, number)
    return counts


def cited(document: supergram.Document, gold: Gold) -> Iterator[tuple[str, str, str | None]]:
    """A passage that stands twice cannot be placed. One that the reader lost counts as wrong."""
    for passage, number in gold.passages:
        start = document.text.find(passage)
        if start < 0 or document.text.find(passage, start + 1) < 0:
            yield passage, number, document.provision(start + len(passage) // 2) if start >= 0 else None


def is_right(provision: str | None, number: str) -> bool:
    return bool(re.fullmatch(rf"(?:Section|Article) {re.escape(number)}(?:\(.*)?", provision or ""))


def _comparable(term: str) -> str:
    return " ".join(term.lower().split())


def _shares(counts: Counter[str]) -> list[str]:
    pairs = (("found", "terms"), ("cited", "passages"))
    return [
        f"{counts[part] / counts[whole]:.1%} of {counts[whole]:,}" if counts[whole] else ""
        for part, whole in pairs
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.national", description=__doc__)
    parser.add_argument("national", type=Path, help="a folder with a folder for each country")
    folder = parser.parse_args().national
    logging.disable(logging.WARNING)
    rows = []
    for is_held_out in (True, False):
        for code in COUNTRIES:
            as_xml, as_text = Counter[str](), Counter[str]()
            for path in sorted((folder / code).glob("*.xml")):
                if path.name.startswith(HELD_OUT) == is_held_out:
                    gold, (document,) = gold_of(path), supergram.read(path)
                    as_xml += tally(document, gold)
                    as_text += tally(supergram.Document(gold.pasted), gold)
            rows.append(
                [
                    f"{code}, {'held out' if is_held_out else 'other half'}",
                    *_shares(as_xml),
                    *_shares(as_text),
                ]
            )
    print(markdown.table(["Laws", "Terms, XML", "Sections, XML", "Terms, text", "Sections, text"], rows))


if __name__ == "__main__":
    main()
