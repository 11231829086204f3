"""Against the regulation and the tables of the CPS² thesis."""

from collections import Counter

import pytest

import supergram
from tests.tables import by_term, rows


@pytest.fixture(scope="module")
def result(data):
    return supergram.extract(supergram.read(data / "thesis/regulation-680-2014.txt"), method="cps2")


def marked_as_terms(path):
    return [line.split("\t")[0] for line in path.read_text().splitlines() if line.endswith("\tY")]


def test_exact_frequencies(result):
    expected = {
        "unsecured wholesale deposits": 95,
        "deposit guarantee scheme": 75,
        "extremely high quality covered bonds": 51,
        "multilateral development banks": 38,
        "joint ventures and associates": 37,
        "groups of connected clients": 32,
        "available-for-sale financial assets": 31,
        "financial assets held for trading": 28,
        "financial assets designated at fair value through profit or loss": 27,
        "deferred tax assets that rely on future profitability": 18,
        "for-sale financial assets": None,
        "delegated regulation (eu)": None,
    }
    found = by_term(result)
    assert {term: found.get(term) for term in expected} == expected
    assert (result.run["totals"]["words"], result.run["threshold"]) == (221_885, 9)


def test_the_terms_of_tables_7_and_8_are_found(result, data):
    listed = by_term(result)
    trigrams = [term for term, words in rows(result.terms, "term", "words") if words == 3]
    supergrams = [f" {term} " for term, kind in by_term(result, "kind").items() if kind == "supergram"]
    table7 = marked_as_terms(data / "thesis/table7-cps2-3grams.tsv")
    table8 = marked_as_terms(data / "thesis/table8-supergrams.tsv")
    assert sum(term in listed for term in table7) == 20
    assert sum(term in trigrams[:100] for term in table7) == 17
    assert sum(term in listed for term in table8) == 19
    assert sum(term in listed or any(f" {term} " in s for s in supergrams) for term in table8) == 25


def test_every_term_has_its_occurrences(result):
    (text,) = rows(result.documents, "text")
    found = rows(result.occurrences, "term", "start", "end")
    assert Counter(term for term, _, _ in found) == by_term(result)
    assert all(text[start:end].lower().split() == term.split() for term, start, end in found)
