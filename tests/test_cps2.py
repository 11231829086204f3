import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import supergram
from supergram import Document
from supergram.corpus import parts
from supergram.counting import lists
from supergram.counting.ngrams import threshold_for
from tests import plain_cps2
from tests.conftest import SAMPLE
from tests.tables import assert_same_tables, by_term, rows
from tests.test_tokens import INVALID_WORDS, STOP_WORDS


def cps2(texts, **options):
    return supergram.extract(texts, method="cps2", language="en", **options)


def test_stop_words_stay_inside_a_window():
    assert by_term(cps2("The profit or loss of. Profit or loss")) == {"profit or loss": 2}


@pytest.mark.parametrize("between", [", ", "\n", " shall ", " 2 ", " (a) ", "'s ", " x ", " / "])
def test_no_term_crosses_a_break(between):
    assert by_term(cps2(f"red{between}fox. " * 3)) == {}


def test_counts_are_of_whole_tokens():
    text = "open-air seed fair. " * 2 + "air seed fair."
    assert by_term(cps2(text)) == {"open-air seed fair": 2, "open-air seed": 2, "seed fair": 3}


@pytest.mark.parametrize(("words", "threshold"), [(1, 2), (29_999, 2), (221_885, 9), (10**8, 12)])
def test_threshold(words, threshold):
    assert threshold_for(words) == threshold


def test_the_threshold_rises_only_as_far_as_the_limit_needs():
    text = "red fox. " * 5 + "grey owl. " * 3 + "tall elm. " * 3 + "wet moss. " * 2
    assert [cps2(text, max_candidates=limit).run["threshold"] for limit in (4, 3, 2)] == [2, 3, 4]
    assert cps2(text, max_candidates=1, min_frequency=2).run["threshold"] == 2


def test_a_supergram_counts_also_where_it_is_not_the_whole_chain():
    text = "cold seed storage room. " + "large cold seed storage room. " * 2 + "cold seed storage room key. "
    assert rows(cps2(text).terms, "term", "kind", "frequency") == [
        ("cold seed storage room", "supergram", 4),
        ("large cold seed storage room", "supergram", 2),
    ]


def test_scores_worked_out_by_hand():
    # N = 17. The term and each of its words occur 5 times, and 2 of those lie inside a 3-gram.
    result = cps2("bank of seed. " * 3 + "bank of seed rules. " * 2)
    row = next(row for row in result.terms.to_pylist() if row["term"] == "bank of seed")
    assert (row["c_value"], row["swf"]) == (3, pytest.approx(1 / 3))
    assert row["pmi"] == pytest.approx(math.log(5 * 17 / 25))
    assert row["cps2"] == row["score"] == pytest.approx(3 / 5 * 1 * 4 / 9)


def test_min_score_decides_what_is_accepted():
    assert by_term(
        cps2("red fox. " * 4 + "grey owl. " * 2 + "red. fox. " * 9, min_score=0.4), "accepted"
    ) == {
        "grey owl": True,
        "red fox": False,
    }


def test_word_lists_can_be_replaced_or_extended(tmp_path):
    text = "seed of barley. " * 2
    (tmp_path / "stop.txt").write_text("# mine\nSEED\n", encoding="utf-16")
    assert by_term(cps2(text, stop_words=tmp_path / "stop.txt")) == {"of barley": 2}
    assert by_term(cps2(text, add_invalid_words=["Barley"])) == {}


def test_each_document_has_its_own_list_in_document_scope():
    documents = [Document("red fox. " * 3, "a"), Document("red fox. " + "grey owl. " * 2, "b")]
    result = cps2(documents, scope="document")
    assert rows(result.terms, "document", "term", "frequency", "rank") == [
        ("a", "red fox", 3, 1),
        ("b", "grey owl", 2, 1),
    ]
    assert rows(result.occurrences, "document") == ["a"] * 3 + ["b"] * 2


def test_occurrences_point_at_the_text_as_written():
    text = "😀 Cafe\u0301  Society\r\n\r\n𝔘 café society."
    found = rows(cps2(text).occurrences, "term", "start", "end")
    assert [(term, text[start:end]) for term, start, end in found] == [
        ("café society", "Cafe\u0301  Society"),
        ("café society", "café society"),
    ]


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_a_long_text_takes_several_rows_and_stays_one_document(monkeypatch, scope):
    text = SAMPLE.read_text(encoding="utf-8")
    whole = cps2(Document(text, "act"), scope=scope)
    monkeypatch.setattr(parts, "PART_BYTES", 3000)
    monkeypatch.setattr(parts, "PIECE_CHARACTERS", 1000)
    cut = cps2(Document(text, "act"), scope=scope)
    assert_same_tables(cut, whole, but=["documents"])
    assert len(cut.documents) > 5
    assert all(text.startswith(piece, at) for piece, at in rows(cut.documents, "text", "offset"))
    assert cut.run == whole.run


def test_clashing_names_get_suffixes_whatever_the_order():
    documents = [Document("one", "a", "en"), Document("un", "a", "fr"), Document("deux", "a", "fr")]
    named = rows(cps2(documents).documents, "document", "text")
    assert named == rows(cps2(documents[::-1]).documents, "document", "text")
    assert len({name for name, _ in named}) == 3
    assert all(name.startswith("a~") for name, _ in named)


WORDS = ["seed", "Seed", "bank", "fund", "rule", "of", "the", "(EU)", "shall", ",", "\n", "don't", "été"]
PHRASES = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join), min_size=1, max_size=4
)
CORPORA = PHRASES.flatmap(
    lambda phrases: st.lists(
        st.lists(st.sampled_from(phrases), min_size=1, max_size=6).map(" ".join), min_size=1, max_size=4
    )
)


@settings(max_examples=200)
@given(
    CORPORA,
    st.sampled_from([1, 200, 10**6]),
    st.sampled_from([None, 1, 3]),
    st.sampled_from([6, 10**6]),
    st.booleans(),
)
def test_the_kernels_equal_the_plain_version(texts, batch_size, min_frequency, max_candidates, many_shards):
    named = {f"d{number}": f"{text} {number}" for number, text in enumerate(texts)}
    limits = {"min_frequency": min_frequency, "max_candidates": max_candidates}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lists, "_WORDS_PER_SHARD", 20 if many_shards else 10**6)
        result = cps2([Document(text, name) for name, text in named.items()], batch_size=batch_size, **limits)
    terms, occurrences = plain_cps2.extract(named, STOP_WORDS, INVALID_WORDS, **limits)
    assert len(result.terms) == len(terms)
    for ours, plain in zip(result.terms.to_pylist(), terms, strict=True):
        assert {name: ours[name] for name in plain} == pytest.approx(plain, abs=1e-9)
    assert rows(result.occurrences, "document", "start", "end", "term") == occurrences
