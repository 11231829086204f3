"""The columns of `terms` that follow from a term's text alone, whatever the method or the corpus."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import python_strings, strings_of, take_strings
from supergram.arrays.types import Indices, Mask
from supergram.corpus.segment import Segment, tokenize
from supergram.counting.word_values import per_word
from supergram.language import data as languages
from supergram.language.lexicon.parts_of_speech import parts_of_speech
from supergram.methods.headwords.gender import genders_of_terms
from supergram.methods.term_keys import term_keys

_PARTS_OF_SPEECH = pa.array(["noun", "adjective", "verb", "adverb", "other", "adjective"])
_NOUN, _PARTICIPLE = 0, 5
_NOUN_ENOUGH = 0.3
_KEY_DIGITS = 16


def columns_of(
    terms: pa.StringArray, language: str, genders: pa.StringArray | None = None
) -> dict[str, pa.StringArray]:
    """`genders` are what a corpus showed. Where one is null, the term's text decides."""
    if not len(terms):
        return dict.fromkeys(("key", "part_of_speech", "gender"), terms)
    phrases = tokenize(terms, language)
    parts = _of_heads(phrases)
    return {
        "key": _keys(phrases),
        "part_of_speech": take_strings(_PARTS_OF_SPEECH, parts),
        "gender": genders_of_terms(terms, language, parts == _NOUN, genders),
    }


def keys_of(terms: Sequence[str], language: str) -> list[str]:
    """Equal for forms that differ in case, number, gender, hyphens or spaces."""
    return python_strings(_keys(tokenize(terms, language))) if terms else []


def are_nouns(segment: Segment) -> Mask:
    """For each form."""
    return np.equal(per_word(_likeliest, segment.vocabulary, segment.language), _NOUN)


def _keys(phrases: Segment) -> pa.StringArray:
    digits = np.frombuffer(term_keys(phrases).astype(">u8").tobytes().hex().encode(), np.uint8)
    return strings_of(digits, np.arange(0, len(digits) + 1, _KEY_DIGITS, dtype=np.int32))


def _of_heads(phrases: Segment) -> Indices:
    """A phrase with a noun in it is one. Any other is what its head is."""
    forms, _, _, bounds = phrases.tokens
    by_token = np.append(per_word(_likeliest, phrases.vocabulary, phrases.language)[forms], _NOUN)
    heads = bounds[:-1] if languages.grammar(phrases.language, "head") == "first" else bounds[1:] - 1
    nouns = np.diff(np.append(0, np.cumsum(by_token == _NOUN))[bounds])
    head = by_token[heads]
    is_gerund = (head == _PARTICIPLE) & (heads > bounds[:-1])  # "qualifying holding"
    return np.where((nouns > 0) | is_gerund, _NOUN, head).astype(np.int32)


def _likeliest(words: pa.StringArray, language: str) -> Indices:
    """A place in _PARTS_OF_SPEECH. In doubt a term is a noun."""
    shares = parts_of_speech(words, language)
    noun = shares.noun + shares.name
    likeliest = np.argmax(
        [noun, shares.adjective, shares.verb, shares.adverb, shares.other, shares.participle], axis=0
    )
    return np.where(noun >= _NOUN_ENOUGH, _NOUN, likeliest).astype(np.int32)
