"""A word's readings, each a part of speech and a lemma, and how likely each is."""

from collections import defaultdict
from itertools import takewhile
from typing import Any

import numpy as np

from supergram.language.lexicon.parts_of_speech import PartsOfSpeech

NOUN, ADJECTIVE, VERB, PARTICIPLE, ADVERB, OTHER, NAME = PartsOfSpeech._fields

Weights = dict[str, float]
Reading = tuple[str, str]


def mix(*parts: tuple[float, Weights]) -> Weights:
    """The weighted mean of those distributions that are not empty."""
    mixed: Weights = defaultdict(float)
    for share, weights in parts:
        total = sum(weights.values())
        for part, weight in weights.items():
            mixed[part] += share * weight / total
    total = sum(mixed.values())
    return {part: weight / total for part, weight in mixed.items() if weight}


def apportion(
    readings: dict[str, set[Reading]], frequencies: dict[str, float]
) -> dict[str, dict[Reading, float]]:
    """Share each word's frequency among its readings, by expectation maximisation.

    frequency = sum of (weight of the lemma) * (weight of the ending). So a form that is far commoner
    than the rest of its verb's paradigm goes to the noun that is spelt alike.
    """
    rows = [(word, reading) for word in readings for reading in sorted(readings[word])]

    def numbered(keys: list[Any]) -> Any:
        numbers: dict[Any, int] = {}
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    def ending(word: str, part: str, lemma: str) -> tuple[str, str, str]:
        shared = len(list(takewhile(bool, map(str.__eq__, word, lemma))))
        return part, word[shared:][-4:], lemma[shared:][-2:]

    words = numbered([word for word, _ in rows])
    lemmas = numbered([(VERB if part == PARTICIPLE else part, lemma) for _, (part, lemma) in rows])
    endings = numbered([ending(word, *reading) for word, reading in rows])
    # The root keeps a few very common words from deciding every ending's weight.
    observed = np.sqrt([frequencies[word.casefold()] for word, _ in rows])
    by_lemma, by_ending = np.ones(lemmas.max() + 1), np.ones(endings.max() + 1)
    for _ in range(15):
        expected = by_lemma[lemmas] * by_ending[endings]
        owed = observed * expected / np.bincount(words, expected)[words]
        by_lemma = np.bincount(lemmas, owed) / np.bincount(lemmas, by_ending[endings])
        by_ending = np.bincount(endings, owed) / np.bincount(endings, by_lemma[lemmas])
    shares: dict[str, dict[Reading, float]] = defaultdict(dict)
    for (word, reading), weight in zip(rows, owed**2, strict=True):
        shares[word][reading] = float(weight) + 1e-30
    return shares


def digits(weights: Weights) -> str:
    shares = mix((1, weights))
    return "".join(str(round(9 * shares.get(part, 0))) for part in PartsOfSpeech._fields)
