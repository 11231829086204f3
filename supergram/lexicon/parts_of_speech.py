"""How likely a word is to be each part of speech, whatever its context."""

from functools import cache, lru_cache
from typing import NamedTuple

from supergram.lexicon.entries import entries, known_head

LONGEST_ENDING = 5


class PartsOfSpeech(NamedTuple):
    """Shares that sum to 1."""

    noun: float
    adjective: float
    verb: float  # finite forms and infinitives
    participle: float  # past and present participles, gerunds
    adverb: float
    other: float  # function words and numerals
    name: float


_NEUTRAL = PartsOfSpeech(*[1 / 7] * 7)
_NUMERAL = "0000090"
_CODE = "5000004"  # "co2", "b12"


@lru_cache(maxsize=1 << 17)
def parts_of_speech(word: str, language: str) -> PartsOfSpeech:
    """Look the word up, or else go by its last part or its ending. Even shares for an unknown language."""
    known = entries(language)
    if not known:
        return _NEUTRAL
    if not any(map(str.isalpha, word)):
        return _shares(_NUMERAL)
    word = word.strip("-")
    if word in known:
        return _shares(known[word][:7])
    last = word.rpartition("-")[2]
    if any(map(str.isdigit, last)):
        return _shares(_CODE)
    head = known_head(last, language)
    shares = _shares((known[head] if head else _by_ending(last, known))[:7])
    return shares if last == word else _hyphenated(shares)


def _by_ending(word: str, known: dict[str, str]) -> str:
    for length in range(min(LONGEST_ENDING, len(word) - 2), 0, -1):
        if entry := known.get("-" + word[-length:]):
            return entry
    return known["-"]


@cache
def _hyphenated(last: PartsOfSpeech) -> PartsOfSpeech:
    """A compound that ends in a particle, such as "follow-up", is a noun or an adjective."""
    half = (last.adverb + last.other) / 2
    return last._replace(noun=last.noun + half, adjective=last.adjective + half, adverb=0.0, other=0.0)


@cache
def _shares(digits: str) -> PartsOfSpeech:
    total = sum(map(int, digits))
    return PartsOfSpeech(*(int(digit) / total for digit in digits))
