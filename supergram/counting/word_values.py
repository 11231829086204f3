"""Values that are worked out once for each distinct word, and then remembered."""

import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import hash_strings, python_strings, take_strings
from supergram.arrays.types import Keys, Mask
from supergram.language import data as languages
from supergram.language.lexicon.inflection import singulars
from supergram.language.tokens.normal_forms import normalise
from supergram.language.tokens.vocabulary import Vocabulary

_MOST_REMEMBERED = 2_000_000
_LEAST_SETTLED = 2000

Reduce = Callable[[str, str], str]
# From words and their language, a value or a row of values for each.
ValuesOf = Callable[[pa.StringArray, str], NDArray[Any]]


def per_word(values_of: ValuesOf, vocabulary: Vocabulary, language: str) -> NDArray[Any]:
    """For each form, what `values_of` gives its word."""
    memory = _memory(values_of, language)
    settled, recent = memory.known
    rows = settled.words.find(vocabulary.hashes)
    values = settled.values.take(rows, axis=0)
    if len(rest := np.flatnonzero(rows == ABSENT)):
        rows = recent.words.find(vocabulary.hashes[rest])
        values[rest] = recent.values.take(rows, axis=0)
        if len(rest := rest[rows == ABSENT]):
            words = KeyIndex(vocabulary.hashes[rest])
            new = values_of(take_strings(vocabulary.words, rest[words.firsts]), language)
            values[rest] = new[words.groups]
            memory.add(_Known(words, new))
    return values


class _Known(NamedTuple):
    words: KeyIndex
    values: NDArray[Any]

    def joined(self, other: "_Known") -> "_Known":
        """Past the limit, the words met first stay, since they are the commonest."""
        kept = max(_MOST_REMEMBERED - len(other.words), 0)
        index = KeyIndex(np.concatenate([self.words.distinct[:kept], other.words.distinct]))
        return _Known(index, np.concatenate([self.values[:kept], other.values]).take(index.firsts, axis=0))


class _Memory:
    """The newest words wait in a small index until it is worth building the large one again."""

    def __init__(self, first: _Known) -> None:
        self._first, self._lock = first, threading.Lock()
        self.known = first, first

    def add(self, new: _Known) -> None:
        with self._lock:
            settled, recent = self.known[0], self.known[1].joined(new)
            is_due = len(recent.words) > len(settled.words) // 4 or len(settled.words) < _LEAST_SETTLED
            self.known = (settled.joined(recent), self._first) if is_due else (settled, recent)


@cache
def keys_after(reduce: Reduce) -> ValuesOf:
    """The hash of each word's stem or lemma, for `per_word`."""

    def keys(words: pa.StringArray, language: str) -> Keys:
        reduced = [reduce(word, language) if word[0].isalpha() else word for word in python_strings(words)]
        return hash_strings(pa.array(reduced, pa.string()))

    return keys


def among(vocabulary: Vocabulary, words: tuple[str, ...]) -> Mask:
    """Which forms are one of the words."""
    if not words:
        return np.zeros(len(vocabulary.hashes), bool)
    return np.not_equal(_index_of(words).find(vocabulary.hashes), ABSENT)


def in_word_class(vocabulary: Vocabulary, language: str, name: str) -> Mask:
    """Which forms are in a list of the language's grammar, such as `determiners`."""
    return among(vocabulary, tuple(languages.grammar(language, name).split()))


@cache
def keys_in_class(language: str, name: str) -> tuple[str, ...]:
    """The keys of a list's words, in a language whose lists give one form for all."""
    words = languages.grammar(language, name).split()
    if not languages.grammar(language, "lists_by_key"):
        return ()
    return tuple(python_strings(singulars(pa.array(words, pa.string()), language)))


@cache
def _memory(values_of: ValuesOf, language: str) -> _Memory:
    """It starts with one word, which gives it the shape of the values."""
    words = pa.array(["a"])
    return _Memory(_Known(KeyIndex(hash_strings(words)), values_of(words, language)))


@lru_cache(maxsize=256)
def _index_of(words: tuple[str, ...]) -> KeyIndex:
    return KeyIndex(hash_strings(pa.array(map(normalise, words), pa.string())))
