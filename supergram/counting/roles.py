"""The role of each form in a candidate: content, a stop word between content, or a break."""

from functools import lru_cache

import numpy as np
import pyarrow as pa

from supergram import languages
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Bytes, Keys, Mask
from supergram.settings import Settings
from supergram.tokens.spelling import normalise
from supergram.tokens.vocabulary import BRACKETED, LETTER, WORD, Vocabulary

BREAK = 0
STOP = 1
CONTENT = 2


def roles_of(vocabulary: Vocabulary, language: str, settings: Settings) -> Bytes:
    """Symbols, digits, labels and single letters break a term, and an invalid word beats a stop word."""
    stop_words = _listed(language, "stop_words.txt", settings.stop_words, settings.add_stop_words)
    invalid_words = _listed(language, "invalid_words.txt", settings.invalid_words, settings.add_invalid_words)
    shapes = vocabulary.shapes
    roles = np.full(len(shapes), BREAK, np.uint8)
    roles[shapes == WORD] = CONTENT
    roles[_among(vocabulary.hashes, stop_words) & ((shapes == WORD) | (shapes == LETTER))] = STOP
    roles[shapes == BRACKETED] = STOP
    roles[_among(vocabulary.hashes, invalid_words)] = BREAK
    return roles


def _among(hashes: Keys, listed: KeyIndex) -> Mask:
    return np.not_equal(listed.find(hashes), ABSENT)


@lru_cache(maxsize=64)
def _listed(
    language: str, file: str, replacement: tuple[str, ...] | None, added: tuple[str, ...]
) -> KeyIndex:
    words = languages.word_list(language, file) if replacement is None else replacement
    return KeyIndex(hash_strings(pa.array(map(normalise, words + added), pa.string())))
