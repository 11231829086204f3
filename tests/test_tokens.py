import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import supergram
from supergram.corpus.segment import Segment, tokenize
from supergram.counting.roles import BREAK, CONTENT, STOP, roles_of
from supergram.language.data import word_list
from supergram.language.tokens.normal_forms import normalise
from supergram.language.tokens.scanner import STARTS_LINE, STARTS_SENTENCE
from supergram.language.tokens.vocabulary import normalise_all
from supergram.model.settings import Settings
from tests import plain_cps2
from tests.tables import by_term

STOP_WORDS = set(word_list("en", "stop_words.txt"))
INVALID_WORDS = set(word_list("en", "invalid_words.txt"))
ROLES = {BREAK: "break", STOP: "stop", CONTENT: "content"}


def tokens(text):
    segment = Segment.from_table(tokenize(pa.array([text]), "en").to_table())
    roles = roles_of(segment.vocabulary, "en", Settings())
    forms, _, flags, _ = segment.tokens
    every = np.arange(len(forms), dtype=np.int32)
    _, starts, ends = segment.locate(every, every)
    return [
        (segment.vocabulary.words[form].as_py(), start, end, ROLES[roles[form]], bool(flag & STARTS_LINE))
        for form, start, end, flag in zip(forms, starts.tolist(), ends.tolist(), flags, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Off-balance-sheet items", ["off-balance-sheet", "items"]),
        ("short- and long\u2011term", ["short", "-", "and", "long-term"]),
        ("COVID–19 non\u2012cash PI\u22121 2009–2010", ["covid-19", "non-cash", "pi-1", "2009-2010"]),
        ("levy—due – now –so– on", ["levy", "—", "due", "–", "now", "–", "so", "–", "on"]),
        ("a dry–bin means–any store", ["a", "dry-bin", "means", "–", "any", "store"]),
        ("vitamin–A opt–out cease–and–desist", ["vitamin-a", "opt-out", "cease-and-desist"]),
        ("Regulation (EU) (a b)", ["regulation", "(eu)", "(", "a", "b", ")"]),
        ("I’ll say it's so, can't I", ["i", "will", "say", "it", "is", "so", ",", "can", "not", "i"]),
        ("the bank's (firm's)", ["the", "bank", "'", "s", "(", "firm", "'", "s", ")"]),
        ("Cafe\u0301 con\u00adtrol pro\ufb01t", ["café", "control", "profit"]),
    ],
)
def test_words(text, words):
    assert [token[0] for token in tokens(text)] == words


@pytest.mark.parametrize(
    ("word", "role"),
    [("own", "content"), ("a", "stop"), ("(EU)", "stop")]
    + [(word, "break") for word in ("(a)", "(iii)", "(2)", "CO2", "b", "§", "shall", "where", "i")],
)
def test_roles(word, role):
    assert [token[3] for token in tokens(word)] == [role]


@pytest.mark.parametrize("known", ["COVID-19 relief grant", "COVID–19 relief grant"])
def test_a_term_is_the_same_with_a_dash_as_with_a_hyphen(known):
    text = (
        "“COVID–19 relief grant” means a grant that is paid in the spring. "
        "Each COVID–19 relief grant is audited. The State reports on the COVID-19 relief grant."
    )
    result = supergram.extract([text], language="en", known_terms=[known])
    assert by_term(result)["COVID-19 relief grant"] == 3
    assert by_term(result, "known")["COVID-19 relief grant"]
    assert by_term(result, "reasons")["COVID-19 relief grant"]["defined"] > 0


def test_offsets_count_characters():
    assert [token[1:3] for token in tokens("😀 été\r\nok")] == [(0, 1), (2, 5), (7, 9)]


def test_a_sentence_starts_after_a_stop_unless_a_small_letter_follows():
    flags = tokenize(pa.array(["So. It is e.g. this\nend"]), "en").tokens.flags
    assert [at for at, flag in enumerate(flags) if flag & STARTS_SENTENCE] == [0, 2, 9]


PIECES = [
    *"ab I(()).-'’ \n\r\t2é😀Σ\u0301\u00ad\u2011\u00a0\u2028",
    "n't",
    "'ll",
    "it",
    "'s",
    "ca",
    "iv",
    "of",
    "seventh",
    "fourteenletter",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["", " " * 20]))
def test_tokens_equal_the_plain_version(text, padding):
    text += padding  # Near the end of a text, the scanner takes no short cut.
    assert tokens(text) == [tuple(token) for token in plain_cps2.tokens(text, STOP_WORDS, INVALID_WORDS)]


def test_many_words_are_normalised_as_each_is_alone():
    words = [f"A{chr(code)}" for code in range(0x80, 0x2100)]
    assert normalise_all(pa.array(words)).to_pylist() == list(map(normalise, words))
