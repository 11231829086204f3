"""How many of the terms that Canada's drafters defined are accepted, in acts without their definitions."""

import argparse
import csv
import logging
import re
from collections import Counter, defaultdict
from pathlib import Path

import supergram
from benchmarks import markdown

LONG_FROM = {"en": 4, "fr": 5}
# Written apart from the product's own merging of forms, so that a fault there cannot hide here.
_PLURALS = [(r"ies\b", "y"), (r"(?<!e)aux\b", "al"), (r"(?<=ss|sh|ch)es\b|(?<=x)es\b|(?<=\w\w)[sx]\b", "")]


def plain(term: str) -> str:
    return " ".join(term.lower().replace("’", "'").split())


def loosely(term: str) -> str:
    """Equal for forms that differ in case, apostrophes or plural endings."""
    term = plain(term)
    for pattern, ending in _PLURALS:
        term = re.sub(pattern, ending, term)
    return term


def drafters_terms(folder: Path, language: str) -> dict[str, dict[str, str]]:
    """For each act, its terms by their loose form."""
    terms: dict[str, dict[str, str]] = defaultdict(dict)
    with (folder / "pairs.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            terms[row["act"]].setdefault(loosely(row[language]), row[language])
    return dict(sorted(terms.items()))


def tally(path: Path, language: str, gold: dict[str, str]) -> Counter[str]:
    rows = supergram.extract(supergram.read(path), occurrences=False).terms.to_pylist()
    rows = [row for row in rows if row["language"] == language]
    listed = {loosely(form): row for row in reversed(rows) for form in [row["term"], *row["variants"]]}
    counts = Counter(accepted=sum(row["accepted"] for row in rows))
    for key, term in gold.items():
        kind, row = "long" if len(term.split()) >= LONG_FROM[language] else "short", listed.get(key)
        counts[kind] += 1
        if row:
            counts["listed"] += 1
            counts[f"{kind} accepted"] += row["accepted"]
            counts["drafters' form"] += plain(row["term"]) == plain(term)
    return counts


def row_of(title: str, counts: Counter[str]) -> list[str]:
    shares = [("long accepted", "long"), ("short accepted", "short"), ("drafters' form", "listed")]
    cells = [
        f"{counts[part] / counts[whole]:.1%} ({counts[part]} of {counts[whole]})" for part, whole in shares
    ]
    return [title, *cells, f"{counts['accepted']:,}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.long_terms", description=__doc__)
    parser.add_argument("bilingual", type=Path, help="a folder with pairs.tsv and texts/")
    folder = parser.parse_args().bilingual
    logging.disable(logging.WARNING)
    rows = []
    for language in LONG_FROM:
        acts = drafters_terms(folder, language).items()
        counts = [tally(folder / f"texts/{act}.{language}.txt", language, gold) for act, gold in acts]
        rows.append(row_of(f"{language}, held out", sum(counts[1::2], Counter())))
        rows.append(row_of(f"{language}, all", sum(counts, Counter())))
    print(markdown.table(["Acts", "Long terms", "Short terms", "Drafters' form", "Accepted in all"], rows))


if __name__ == "__main__":
    main()
