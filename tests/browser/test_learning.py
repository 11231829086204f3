"""The page's Learner, on made-up lists."""

import math
from importlib.resources import files
from itertools import product

import pytest

SOURCE = (files("supergram.termbase.exports") / "page" / "learning.js").read_text(encoding="utf-8")
RANK = """
const [list, rounds] = arguments;
const learner = new Learner(list);
return rounds.map((labels) => [...learner.rank(Int8Array.from(labels))]);
"""
HEADS = ("levy", "vessel", "permit", "report")
MODIFIERS = ("harbour", "coastal", "annual", "fishing", "special", "inland", "cargo", "night")
TERMS = [f"{modifier} {head}" for modifier, head in product(MODIFIERS, HEADS)]


@pytest.fixture
def merits(browser):
    def after_each(terms, *rounds, languages=None, signals=()):
        """Each round gives its labels by row."""
        listed = {"terms": terms, "languages": languages or ["en"] * len(terms), "signals": signals}
        labels = [[decided.get(row, 0) for row in range(len(terms))] for decided in rounds]
        return browser.driver.execute_script(f'"use strict";{SOURCE}{RANK}', listed, labels)

    return after_each


def undecided(merits, labels=()):
    """Best first."""
    return sorted((row for row in range(len(merits)) if row not in labels), key=lambda row: -merits[row])


def test_the_order_is_the_methods_until_a_decision_and_after_its_undoing(merits):
    terms = [f"term {number}" for number in range(50_000)]
    before, first, _, again, undone = merits(terms, {}, {7: 1}, {7: 1, 8: -1}, {7: 1}, {})
    assert before == sorted(set(before), reverse=True)
    assert undone == before != first == again


def test_one_verdict_alone_moves_the_terms_that_are_spelled_alike(merits):
    accepts, rejects = {3: 1, 7: 1}, {0: -1, 4: -1}
    accepted, rejected = merits(TERMS, accepts, rejects)
    assert sorted(undecided(accepted, accepts)[:6]) == [11, 15, 19, 23, 27, 31]
    assert sorted(undecided(rejected, rejects)[-6:]) == [8, 12, 16, 20, 24, 28]


def test_signals_are_learnt_from_both_verdicts_and_not_from_one(merits):
    terms = [chr(0x4E00 + row) for row in range(40)]  # No two have anything in common.
    signals = [[8 * (row % 2) for row in range(40)]]
    both = {row: 1 if row % 2 else -1 for row in range(20)}
    rejects, bulk = dict.fromkeys(range(0, 10, 2), -1), dict.fromkeys(range(20, 40), 1)
    learnt, rejected, accepted = merits(terms, both, rejects, bulk, signals=signals)
    assert undecided(learnt, both) == [*range(21, 40, 2), *range(20, 40, 2)]
    assert undecided(rejected, rejects) == [1, 3, 5, 7, *range(9, 40)]
    assert undecided(accepted, bulk) == list(range(20))


def test_a_bulk_rejection_does_not_drown_a_few_accepts(merits):
    terms = [*TERMS, *(f"table {number}" for number in range(20_000))]
    labels = {3: 1, 7: 1} | dict.fromkeys(range(34, len(terms)), -1)
    (found,) = merits(terms, labels)
    assert sorted(undecided(found, labels)[:6]) == [11, 15, 19, 23, 27, 31]
    assert sorted(undecided(found, labels)[-2:]) == [32, 33]


def test_a_word_of_one_language_says_nothing_of_another(merits):
    terms, languages = ["pain", "pain relief", "pain complet", "farine"], ["en", "en", "fr", "fr"]
    before, after = merits(terms, {}, {0: -1}, languages=languages)
    assert after[1] < before[1]
    assert after[2:] == before[2:]


def test_a_term_that_many_documents_list_counts_once(merits):
    terms = ["harbour levy"] * 30 + ["coastal levy"]
    once, everywhere = merits(terms, {0: -1}, dict.fromkeys(range(30), -1))
    assert everywhere == once


def test_odd_lists_get_finite_merits(merits):
    assert merits([], {}) == [[]]
    terms = ["", " ", "a  b c d e f", "İ" * 9, "𝛼-decay", "x" * 5000, "a", "a"]
    # A signal may lack the terms that a reviewer added.
    (found,) = merits(terms, {0: 1, 2: -1, 4: 1, 6: 1, 7: -1}, signals=[[127, -127, 0]])
    assert [math.isfinite(merit) for merit in found] == [True] * 8
