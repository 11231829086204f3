"""Values that are worked out in Python once for each distinct word, and then remembered."""

import threading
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

_MOST_REMEMBERED = 2_000_000
_UNKNOWN = 2**64 - 1

Reduce = Callable[[str, str], str]
ValuesOf = Callable[[list[str], str], Keys]


def per_word(values_of: ValuesOf, vocabulary: Vocabulary, language: str) -> Keys:
    """For each form, the value that `values_of(words, language)` gives its word."""
    memory = _memory(values_of, language)
    values = memory.look_up(vocabulary.hashes)
    if len(unknown := np.flatnonzero(values == _UNKNOWN)):
        words = KeyIndex(vocabulary.hashes[unknown])
        new = values_of(python_strings(vocabulary.words.take(unknown[words.firsts])), language)
        values[unknown] = new[words.groups]
        memory.add(words.distinct, new)
    return values


class _Memory:
    """Most words are in a compiled index. The newest wait in a dict until it is worth building again."""

    def __init__(self) -> None:
        self._settled = KeyIndex(np.zeros(0, np.uint64)), np.array([_UNKNOWN], np.uint64)
        self._recent: dict[int, int] = {}
        self._lock = threading.Lock()

    def look_up(self, hashes: Keys) -> Keys:
        index, settled = self._settled
        values = settled[index.find(hashes)]  # The last is for ABSENT.
        rest = np.flatnonzero(values == _UNKNOWN)
        values[rest] = np.fromiter(
            map(self._recent.get, hashes[rest].tolist(), repeat(_UNKNOWN)), np.uint64, len(rest)
        )
        return values

    def add(self, hashes: Keys, values: Keys) -> None:
        with self._lock:
            self._recent.update(zip(hashes.tolist(), values.tolist(), strict=True))
            index, settled = self._settled
            if len(self._recent) > max(len(index) // 8, 1000):
                kept = max(_MOST_REMEMBERED - len(self._recent), 0)  # The first met are the commonest.
                merged = KeyIndex(np.append(index.distinct[:kept], np.fromiter(self._recent, np.uint64)))
                settled = np.append(settled[:-1][:kept], np.fromiter(self._recent.values(), np.uint64))
                self._settled = merged, np.append(settled[merged.firsts], np.uint64(_UNKNOWN))
                self._recent = {}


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
def _memory(_values_of: ValuesOf, _language: str) -> _Memory:
    return _Memory()


@lru_cache(maxsize=256)
def _index_of(words: tuple[str, ...]) -> KeyIndex:
    return KeyIndex(hash_strings(pa.array(map(normalise, words), pa.string())))
