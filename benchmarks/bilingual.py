"""Equivalents against the pairs that Canada's drafters gave, and against the GDPR's own definitions."""

import argparse
import csv
import logging
import re
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import supergram
from benchmarks import markdown
from supergram.methods.term_columns import keys_of

_FEWEST_OCCURRENCES = 3


def plain(term: str) -> str:
    """Forms that differ only in case, apostrophes or plural endings are one term."""
    words = term.lower().replace("’", "'").split()
    return " ".join(re.sub(r"(?<=...)(?:ies|y|aux|al|e?s|x|e)$", "", word) for word in words)


def gold_pairs(folder: Path) -> dict[str, set[str]]:
    gold = defaultdict(set)
    with (folder / "pairs.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            gold[row["en"]].add(row["fr"])
    return gold


def first_equivalents(result: supergram.Result, language: str) -> dict[str, str]:
    """By the key of the term."""
    rows = [
        row for row in result.equivalents.to_pylist() if (row["rank"], row["other_language"]) == (1, language)
    ]
    return dict(
        zip(keys_of([row["term"] for row in rows], "en"), (row["equivalent"] for row in rows), strict=True)
    )


def verdicts(result: supergram.Result, gold: dict[str, set[str]]) -> dict[str, tuple[str, set[str], bool]]:
    """For each distinct English term: its first equivalent, the drafters', and whether it is one of them."""
    firsts, found = first_equivalents(result, "fr"), {}
    right: dict[str, set[str]] = defaultdict(set)
    for term, key in zip(gold, keys_of(list(gold), "en"), strict=True):
        found[plain(term)] = firsts.get(key, "")
        right[plain(term)] |= gold[term]
    return {term: (one, right[term], plain(one) in map(plain, right[term])) for term, one in found.items()}


def is_held_out(term: str) -> bool:
    return bool(zlib.crc32(term.encode()) % 2)


def canadian_rows(folder: Path) -> list[list[str]]:
    gold = gold_pairs(folder)
    result = supergram.extract(
        supergram.read(folder / "texts"), known_terms={"en": list(gold)}, occurrences=False
    )
    judged = verdicts(result, gold)
    parts = {"Held out": [term for term in judged if is_held_out(term)], "All": list(judged)}
    return [
        [name, str(len(own)), f"{sum(judged[term][2] for term in own) / len(own):.1%}"]
        for name, own in parts.items()
    ]


def without_article_4(document: supergram.Document) -> supergram.Document:
    lines = re.finditer(".+", document.text)
    kept = (
        line[0] for line in lines if (document.provision(line.start()) or "").partition("(")[0] != "Article 4"
    )
    return replace(document, text="\n".join(kept), structure=None)


def gdpr_verdicts(folder: Path) -> tuple[dict[str, list[tuple[str, str, str, bool]]], dict[str, str]]:
    """By language: each defined term, its first equivalent, the act's, and whether they are one term."""
    documents = list(supergram.read(folder))
    whole = supergram.extract(documents, occurrences=False)
    defined: dict[str, dict[str, str]] = defaultdict(dict)
    for row in reversed(whole.definitions.to_pylist()):
        if (row["provision"] or "").startswith("Article 4("):
            defined[row["language"]][row["provision"]] = row["term"]
    english = defined.pop("en")
    cut = supergram.extract(map(without_article_4, documents), known_terms={"en": list(english.values())})
    frequencies = {row["key"]: row["frequency"] for row in cut.terms.to_pylist() if row["language"] == "en"}
    keys = dict(zip(english, keys_of(list(english.values()), "en"), strict=True))
    points = [point for point, key in keys.items() if frequencies.get(key, 0) >= _FEWEST_OCCURRENCES]
    judged, officers = {}, {}
    for language, own in sorted(defined.items()):
        firsts = first_equivalents(cut, language)
        pairs = [(english[point], firsts.get(keys[point], "-"), own[point]) for point in points]
        judged[language] = [(*pair, len(set(keys_of(pair[1:], language))) == 1) for pair in pairs]
        officers[language] = first_equivalents(whole, language).get(
            keys_of(["data protection officer"], "en")[0], ""
        )
    return judged, officers


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bilingual", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with bilingual/ and eu24/ in it")
    data = parser.parse_args().data
    logging.disable(logging.WARNING)
    print(
        markdown.table(["Canada", "Terms", "First equivalent right"], canadian_rows(data / "bilingual")),
        end="\n\n",
    )
    judged, officers = gdpr_verdicts(data / "eu24")
    judged["all"] = [one for own in judged.values() for one in own]
    rows = [
        [code, f"{sum(one[3] for one in own)} of {len(own)}", officers.get(code, "")]
        for code, own in judged.items()
    ]
    print(markdown.table(["GDPR", "Defined terms right", "data protection officer"], rows))


if __name__ == "__main__":
    main()
