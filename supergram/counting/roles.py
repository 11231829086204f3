"""The role of each form in a candidate: content, a stop word between content, or a break."""

import numpy as np

from supergram.arrays.types import Bytes
from supergram.counting.word_values import among
from supergram.language import data as languages
from supergram.language.tokens.vocabulary import BRACKETED, LETTER, WORD, Vocabulary
from supergram.model.settings import Settings

BREAK = 0
STOP = 1
CONTENT = 2


def roles_of(vocabulary: Vocabulary, language: str, settings: Settings) -> Bytes:
    """Symbols, digits, labels and single letters break a term, and an invalid word beats a stop word."""
    stop_words = _listed(language, "stop_words.txt", settings.stop_words) + settings.add_stop_words
    invalid_words = (
        _listed(language, "invalid_words.txt", settings.invalid_words) + settings.add_invalid_words
    )
    shapes = vocabulary.shapes
    roles = np.full(len(shapes), BREAK, np.uint8)
    roles[shapes == WORD] = CONTENT
    roles[among(vocabulary, stop_words) & ((shapes == WORD) | (shapes == LETTER))] = STOP
    roles[shapes == BRACKETED] = STOP
    roles[among(vocabulary, invalid_words)] = BREAK
    return roles


def _listed(language: str, file: str, replacement: tuple[str, ...] | None) -> tuple[str, ...]:
    return languages.word_list(language, file) if replacement is None else replacement
