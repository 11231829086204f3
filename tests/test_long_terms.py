"""The shapes of blend's candidates, how long ones rank, and the terms that are always counted."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import supergram
from supergram import Document
from supergram.methods.blend import blend as method
from tests.tables import assert_same_tables, by_term, extract_on_beam, rows

FRAMES = {
    "en": [
        "The fee covers the {}.",
        "No levy is due on any {} after May.",
        "Each bank reports its {}, in full.",
    ],
    "fr": [
        "La taxe frappe chaque {}.",
        "Une {} est déclarée par la banque.",
        "Il est interdit de céder cette {}.",
    ],
    "de": [
        "Der Betrieb trifft {}.",
        "Er weist nach, dass {} bestehen.",
        "Das gilt nicht für {}, die fehlen.",
    ],
    "nl": [
        "Het bedrijf kiest een {}.",
        "De {} is niet in dienst.",
        "Zij overleggen met hun {}, als dat kan.",
    ],
}


def used(phrase, language="en", times=3):
    return " ".join(frame.format(phrase) for frame in FRAMES[language][:times]) + "\n"


@pytest.mark.parametrize(
    ("language", "term"),
    [
        ("en", "cease-and-desist order"),
        ("en", "seed lots held for sowing"),
        ("en", "deferred tax assets that rely on future profitability"),
        ("en", "financial assets designated at fair value through profit or loss"),
        ("en", "accumulated other comprehensive income"),
        ("en", "unsafe or unsound practice"),
        ("en", "grain under customs bond"),
        ("en", "seed to be certified"),
        ("en", "Common Equity Tier 1"),
        ("fr", "action avec droit de vote"),
        ("fr", "semence donnant droit à subvention"),
        ("de", "technische und organisatorische Maßnahmen"),
        ("nl", "functionaris voor gegevensbescherming"),
    ],
)
def test_a_phrase_that_recurs_whole_is_accepted(language, term):
    result = supergram.extract(used(term, language), language=language)
    assert (by_term(result)[term], by_term(result, "accepted")[term]) == (3, True)


@pytest.mark.parametrize("phrase", ["grain under customs bond", "seed that carries blight"])
def test_an_unusual_shape_must_recur(phrase):
    assert phrase not in by_term(supergram.extract(used(phrase, times=1)))


@pytest.mark.parametrize(
    "phrase",
    ["grain is a commodity", "dealer receives the grain", "Parliament and of the Council", "receives"],
)
def test_what_is_no_noun_phrase_is_no_candidate(phrase):
    assert phrase not in by_term(supergram.extract(f"The {phrase}, it seems.\n" * 5))


def test_a_cut_piece_sinks():
    whole = "financial assets designated at fair value through profit or loss"
    accepted = by_term(supergram.extract(used(whole)), "accepted")
    assert [term for term, is_accepted in accepted.items() if is_accepted and "through" in term] == [whole]


def test_two_terms_that_also_stand_alone_are_no_fixed_pair():
    pair = "seed broker or grain dealer"
    assert by_term(supergram.extract(used(pair)), "accepted")[pair]
    text = used(pair) + (used("seed broker") + used("grain dealer")) * 6
    accepted = by_term(supergram.extract(text), "accepted")
    assert (accepted["seed broker"], accepted["grain dealer"], accepted[pair]) == (True, True, False)


def test_a_vague_word_is_a_fault_only_where_the_phrase_does_without_it():
    text = (
        used("common seed storage levy")
        + used("relevant grain export permit")
        + used("grain export permit") * 3
    )
    reasons = by_term(supergram.extract(text), "reasons")
    assert reasons["common seed storage levy"]["vague"] == 0
    assert reasons["relevant grain export permit"]["vague"] == pytest.approx(-0.94)


def test_a_word_seen_once_does_not_outrank_a_defined_term_in_constant_use():
    text = "“Person” means a farmer.\n" + "The Person may act. " * 335 + "It concerns phenylglutarimide."
    assert rows(supergram.extract(text).terms, "term")[0] == "Person"


def test_a_web_address_is_no_term():
    text = "The quillwort is protected. See www.mudwort.org for the list of plants that are protected."
    accepted = by_term(supergram.extract(text), "accepted")
    assert (accepted["quillwort"], accepted.get("mudwort", False)) == (True, False)


RARE = (
    "Farmers may opt out, or give notice, in writing, of a wombat burrow. Two wombat burrows make a colony.\n"
    "The off shore nursery receives an Article 5 declaration. Both Article 5 declarations are filed.\n"
)
KNOWN = {
    "opt out": 1,
    "notice, in writing": 1,
    "wombat burrow": 2,
    "off shore nursery": 1,
    "Article 5 declaration": 2,
    "receives": 1,
}


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_known_terms_are_counted_whatever_their_shape_or_frequency(tmp_path, scope):
    documents = [Document(RARE, "rare"), Document(used("seed lot") * 5, "other")]
    known = [*KNOWN.keys() - {"off shore nursery"}, "off-shore nursery", "quokka permit", "the"]
    options = {"known_terms": sorted(known), "min_frequency": 5, "scope": scope}
    result = supergram.extract(documents, **options)
    assert {term: n for term, n, known in rows(result.terms, "term", "frequency", "known") if known} == KNOWN
    assert Counter(rows(result.occurrences, "term")) == by_term(result)
    assert_same_tables(extract_on_beam(documents, tmp_path, 2, **options), result)


WORDS = ["seed", "bank", "of", "that", "receives", "shall", "7", ",", "(a)", "lot"]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=30),
    st.lists(st.sampled_from(WORDS), min_size=2, max_size=4),
)
def test_a_known_term_is_found_wherever_its_words_are(words, term):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(method, "_WORDS_PER_STEP", 2)
        result = supergram.extract(" ".join(words), known_terms=[" ".join(term)], language="en")
    expected = sum(words[at : at + len(term)] == term for at in range(len(words)))
    assert sum(n for n, known in rows(result.terms, "frequency", "known") if known) == expected


def test_the_drafters_long_terms_are_accepted(data):
    from benchmarks.long_terms import drafters_terms, tally

    for language in ("en", "fr"):
        acts = drafters_terms(data / "bilingual", language).items()
        texts = data / "bilingual/texts"
        counts = sum(
            (tally(texts / f"{act}.{language}.txt", language, gold) for act, gold in acts), Counter()
        )
        assert counts["long accepted"] >= 0.65 * counts["long"]
        assert counts["short accepted"] >= 0.79 * counts["short"]


def test_the_term_that_names_the_product(data):
    result = supergram.extract(supergram.read(data / "thesis/regulation-680-2014.txt"), occurrences=False)
    assert by_term(result, "rank")["financial assets designated at fair value through profit or loss"] <= 200


def test_a_demonstrative_opens_no_clause():
    assert "secrecy of that register" not in by_term(supergram.extract(used("secrecy of that register")))


def test_a_word_twice_sinks_a_phrase():
    result = supergram.extract(used("keeper or former keeper") + used("barley or durum wheat"))
    assert by_term(result, "reasons")["keeper or former keeper"]["repeat"] == -2
    assert by_term(result, "reasons")["barley or durum wheat"]["repeat"] == 0
