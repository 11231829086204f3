"""The GDPR in every language of the EU, and Slovene terms against their gold lists."""

import argparse
import logging
import re
import time
from pathlib import Path
from timeit import repeat

import supergram
from benchmarks import markdown
from benchmarks.quality import gold_of
from supergram.termbase.evaluation.metrics import evaluate

_DEFINED, _ARTICLES = 26, 99
_MOST = 0.8


def structure_of(document: supergram.Document) -> list[str]:
    """Its language, the points of Article 4 that give a definition, and the articles that are cited."""
    result = supergram.extract(document, occurrences=False)
    points = set(result.definitions["provision"].to_pylist()) & {
        f"Article 4({n + 1})" for n in range(_DEFINED)
    }
    cited = {
        (document.provision(line.start()) or "").partition("(")[0]
        for line in re.finditer(".+", document.text)
    }
    articles = cited & {f"Article {n + 1}" for n in range(_ARTICLES)}
    return [result.documents["language"][0].as_py(), str(len(points)), str(len(articles))]


def merged(document: supergram.Document) -> int:
    """The defined terms whose entry has most of the passages that open each of its words alike."""
    result = supergram.extract(document, occurrences=False)
    rows = result.terms.select(["term", "variants", "frequency"]).to_pylist()
    entries = {form.lower(): row for row in rows for form in (row["term"], *row["variants"])}
    by_point = {row["provision"]: row["term"] for row in reversed(result.definitions.to_pylist())}
    own = (entries.get(by_point.get(f"Article 4({n + 1})", "").lower()) for n in range(_DEFINED))
    return sum(row["frequency"] >= _MOST * _alike(row["term"], document.text) for row in own if row)


def _alike(term: str, text: str) -> int:
    """It knows no grammar, so it also counts some words that are derived from the term's."""
    stems = (word[: max(len(word) - 2, 4)] for word in term.split())
    return len(
        re.findall(
            r"\b" + r"\s".join(rf"{re.escape(stem)}\w{{0,5}}" for stem in stems) + r"\b", text, re.IGNORECASE
        )
    )


def microseconds_per_word(document: supergram.Document) -> float:
    """The best of five, with the language's data loaded."""
    seconds = min(repeat(lambda: supergram.extract(document), timer=time.process_time, number=1))
    return seconds * 1e6 / len(document.text.split())


def slovene_row(folder: Path) -> list[str]:
    result = supergram.extract(supergram.read(folder / "texts"), occurrences=False)
    terms = result.terms.filter([code == "sl" for code in result.terms["language"].to_pylist()])
    found = evaluate(terms, gold_of(folder / "terms.tsv"))
    return [
        folder.name,
        *(f"{figure:.3f}" for figure in (found.f1_at_gold, found.f1, found.precision_at_100)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.eu_languages", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with eu24/ and rsdo5/ in it")
    data = parser.parse_args().data
    logging.disable(logging.WARNING)
    rows = []
    for path in sorted(data.glob("eu24/*.xml")):
        (document,) = supergram.read(path)
        as_text = structure_of(supergram.Document(document.text))
        figures = [*structure_of(document), *as_text[1:], str(merged(document))]
        rows.append([path.suffixes[-2][1:], *figures, f"{microseconds_per_word(document):.1f}"])
    heads = ["Act", "Found as", "Definitions", "Articles", "Definitions, text", "Articles, text", "Merged"]
    print(markdown.table([*heads, "CPU µs a word"], rows), end="\n\n")
    print(
        markdown.table(
            ["Field", "F1", "F1 accepted", "P@100"], list(map(slovene_row, sorted(data.glob("rsdo5/*"))))
        )
    )


if __name__ == "__main__":
    main()
