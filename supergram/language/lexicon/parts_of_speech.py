"""How likely a word is to be each part of speech, whatever its context."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import ABSENT
from supergram.arrays.strings import after_last_hyphen, take_strings
from supergram.arrays.types import Scores
from supergram.language.lexicon.inflection import without_prefixes
from supergram.language.lexicon.word_table import lexicon_of
from supergram.language.tokens.characters import DIGIT, HYPHEN, LETTER, kinds_in


class PartsOfSpeech(NamedTuple):
    """For each word, shares that sum to 1."""

    noun: Scores
    adjective: Scores
    verb: Scores  # finite forms and infinitives
    participle: Scores  # past and present participles, gerunds
    adverb: Scores
    other: Scores  # function words and numerals
    name: Scores


_NUMERAL = (0, 0, 0, 0, 0, 9, 0)
_CODE = (5, 0, 0, 0, 0, 0, 4)  # "co2", "b12"


def parts_of_speech(words: pa.StringArray, language: str) -> PartsOfSpeech:
    """Look each word up, or else go by its last part or its ending. Even shares for an unknown language."""
    if not (lexicon := lexicon_of(language)):
        return PartsOfSpeech(*np.full((len(_CODE), len(words)), 1 / len(_CODE)))
    words = without_prefixes(words, language)
    rows, lasts, kinds = lexicon.rows(words), after_last_hyphen(words), kinds_in(words)[0]
    is_guessed = (rows == ABSENT) & (kinds & LETTER > 0)
    is_code = is_guessed & (kinds_in(lasts)[0] & DIGIT > 0)
    for look_up in (lexicon.heads, lexicon.endings):
        missing = np.flatnonzero(is_guessed & (rows == ABSENT))
        rows[missing] = look_up(take_strings(lasts, missing))
    weights = lexicon.weights(np.maximum(rows, 0))
    weights[is_code], weights[kinds & LETTER == 0] = _CODE, _NUMERAL
    shares = PartsOfSpeech(*weights.T / weights.sum(axis=1))
    # A compound that ends in a particle, such as "follow-up", is a noun or an adjective.
    is_compound = is_guessed & ~is_code & (kinds & HYPHEN > 0)
    half = (shares.adverb + shares.other) / 2 * is_compound
    return shares._replace(
        noun=shares.noun + half,
        adjective=shares.adjective + half,
        adverb=shares.adverb * ~is_compound,
        other=shares.other * ~is_compound,
    )
