"""Values that are worked out in Python once for each distinct word, and then remembered."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import repeat

import numpy as np
import pyarrow as pa

from supergram import languages
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import hash_strings, python_strings
from supergram.arrays.types import Keys, Mask
from supergram.tokens.spelling import normalise
from supergram.tokens.vocabulary import Vocabulary

_MOST_REMEMBERED = 1_000_000
_UNKNOWN = 2**64 - 1

Reduce = Callable[[str, str], str]
ValuesOf = Callable[[list[str], str], Keys]


def per_word(values_of: ValuesOf, vocabulary: Vocabulary, language: str) -> Keys:
    """For each form, the value that `values_of(words, language)` gives its word."""
    known = _memory(values_of, language)
    hashes = vocabulary.hashes
    values = np.fromiter(map(known.get, hashes.tolist(), repeat(_UNKNOWN)), np.uint64, len(hashes))
    if len(new := np.flatnonzero(values == _UNKNOWN)):
        values[new] = values_of(python_strings(vocabulary.words.take(new)), language)
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        known.update(zip(hashes[new].tolist(), values[new].tolist(), strict=True))
    return values


@cache
def keys_after(reduce: Reduce) -> ValuesOf:
    """The hash of each word's stem or lemma, for `per_word`."""

    def keys(words: list[str], language: str) -> Keys:
        return hash_strings(
            pa.array([reduce(word, language) if word[0].isalpha() else word for word in words])
        )

    return keys


def among(vocabulary: Vocabulary, words: tuple[str, ...]) -> Mask:
    """Which forms are one of the words."""
    return np.not_equal(_index_of(words).find(vocabulary.hashes), ABSENT)


def in_word_class(vocabulary: Vocabulary, language: str, name: str) -> Mask:
    """Which forms are in a list of the language's grammar, such as `determiners`."""
    return among(vocabulary, tuple(languages.grammar(language, name).split()))


@cache
def _memory(_values_of: ValuesOf, _language: str) -> dict[int, int]:
    return {}


@lru_cache(maxsize=256)
def _index_of(words: tuple[str, ...]) -> KeyIndex:
    return KeyIndex(hash_strings(pa.array(map(normalise, words), pa.string())))
