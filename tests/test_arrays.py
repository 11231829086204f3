"""The compiled building blocks, each against plain Python."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from supergram.arrays import strings
from supergram.arrays.keys import KeyIndex
from supergram.corpus.segment import tokenize
from supergram.counting import word_values
from supergram.counting.finders import LiteralFinder, PhraseFinder
from supergram.legal.glossary.landmarks import find_landmarks
from supergram.methods import method_for
from supergram.model.settings import Settings
from supergram.store.ordering import assemble
from tests import tables

WORDS = st.lists(st.text("ab-é😀", max_size=8), max_size=8)


def sliced(words):
    """With an offset into its buffers."""
    return pa.array(["before", *words], pa.string())[1:]


@pytest.mark.parametrize("distinct", [1, 40_000, 400_000])
def test_keys_are_numbered_in_order_of_appearance_however_the_table_grows(distinct):
    keys = np.random.default_rng(0).integers(distinct, size=600_000).astype(np.uint64)
    numbers = {}
    expected = [numbers.setdefault(key, len(numbers)) for key in keys.tolist()]
    index = KeyIndex(keys)
    assert index.groups.tolist() == index.find(keys).tolist() == expected
    assert set(index.find(keys + np.uint64(distinct)).tolist()) == {-1}


def test_an_empty_index_finds_nothing():
    assert KeyIndex(np.zeros(0, np.uint64)).find(np.arange(2, dtype=np.uint64)).tolist() == [-1, -1]


@given(WORDS, st.dictionaries(st.integers(0, 7), st.text("xü", max_size=3)))
def test_strings_are_taken_and_replaced(words, changes):
    rows = np.array(sorted(row for row in changes if row < len(words)), np.int64)
    replaced = strings.replace_strings(sliced(words), rows, [changes[row] for row in rows])
    assert replaced.to_pylist() == [changes.get(row, word) for row, word in enumerate(words)]
    taken = [words[row] for row in rows]
    assert strings.take_strings(sliced(words), rows).to_pylist() == taken
    assert strings.python_strings(sliced(words), rows) == taken


@given(WORDS, st.booleans())
def test_affixes_count_characters(words, at_end):
    rows, hashes = strings.hash_affixes(sliced(words), 2, 4, spared=2, at_end=at_end)
    expected = [
        (row, word[-length:] if at_end else word[:length])
        for row, word in enumerate(words)
        for length in range(2, min(4, len(word) - 2) + 1)
    ]
    assert rows.tolist() == [row for row, _ in expected]
    assert hashes.tolist() == strings.hash_strings(sliced([affix for _, affix in expected])).tolist()
    assert strings.after_last_hyphen(sliced(words)).to_pylist() == [word.split("-")[-1] for word in words]


def test_a_word_is_worked_out_once_and_again_only_past_the_limit(monkeypatch):
    monkeypatch.setattr(word_values, "_MOST_REMEMBERED", 4)
    asked = []

    def lengths(words, _):
        asked.extend(words.to_pylist())
        return np.array(list(map(len, words.to_pylist())))

    def values(text):
        return word_values.per_word(lengths, tokenize([text], "en").vocabulary, "en").tolist()

    assert (values("Fox fox owls"), values("owls hares"), values("stoats fox")) == ([3, 3, 4], [4, 5], [6, 3])
    assert values("hares fox") == [5, 3]
    assert asked == ["a", "fox", "owls", "hares", "stoats", "hares"]


def runs_of(words, most):
    return st.lists(st.sampled_from(words), min_size=1, max_size=most).map(tuple)


@given(
    st.lists(runs_of(["fox", "owl", "of", ","], 4), max_size=6, unique=True),
    runs_of(["fox", "owl", "of", ","], 20),
)
def test_every_occurrence_is_found_in_the_order_of_the_text(phrases, words):
    method = method_for(Settings(method="cps2"))
    wanted, text = (method.phrases(list(map(" ".join, runs)), "en") for runs in (phrases, [words]))
    everywhere = [
        (phrases.index(words[first : last + 1]), first, last)
        for first in range(len(words))
        for last in range(first, len(words))
        if words[first : last + 1] in phrases
    ]
    windows = [
        (row, first, last)
        for row, first, last in everywhere
        if "," not in phrases[row] and "of" not in (words[first], words[last])
    ]
    assert list(zip(*LiteralFinder.of(wanted).matches(text), strict=True)) == everywhere
    assert list(zip(*PhraseFinder.of(wanted).matches(text).in_tokens(text), strict=True)) == windows


def test_landmarks_are_cues_and_opening_quotes():
    text = "\n😀 “a” means\nno early “quote” includes measures\n“b” “c”\0"
    assert find_landmarks(text, ["mean", "include"], "“") == ([(7, 11), (30, 37)], [3, 22, 48, 52])


@given(
    st.lists(st.lists(st.tuples(st.sampled_from(["a", "B", "é"]), st.integers(0, 9)), max_size=3), max_size=5)
)
def test_occurrences_come_in_order_however_their_chunks_overlap(chunks):
    def table(rows):
        names, starts = (
            pa.array([name for name, _ in rows], pa.string()).dictionary_encode(),
            [at for _, at in rows],
        )
        return pa.table({"document": names, "language": names, "term": names, "start": starts, "end": starts})

    whole = assemble("occurrences", list(map(table, chunks)))
    assert tables.rows(whole, "document", "start") == sorted(row for chunk in chunks for row in chunk)
