"""Finds any list of terms, in all their inflected forms, in any texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Counts, Indices
from supergram.corpus.segment import Segment, tokenize
from supergram.counting.finders import PhraseFinder
from supergram.counting.roles import CONTENT
from supergram.counting.windows import Content
from supergram.methods.term_keys import singular_words, term_keys, word_keys


class Found(NamedTuple):
    """Each occurrence's group of terms, its part, its offsets, and its first and last token."""

    groups: Indices
    parts: Indices
    starts: Counts
    ends: Counts
    firsts: Indices
    lasts: Indices

    def take(self, rows: np.ndarray) -> "Found":
        return Found(*(column[rows] for column in self))


class Matcher:
    """Terms that have one `key` are a group. `groups` has each term's, and `keys` each group's key."""

    def __init__(self, terms: pa.StringArray | Sequence[str], language: str) -> None:
        phrases = tokenize(terms, language)
        self.keys = KeyIndex(term_keys(phrases))
        self.groups = self.keys.groups
        self._finder = PhraseFinder.of(_every_token(phrases), self.groups)

    def find(self, segment: Segment) -> Found:
        """In the order of the text."""
        content = _every_token(segment)
        groups, firsts, lasts = self._finder.matches(content).in_tokens(content)
        return Found(groups, *segment.locate(firsts, lasts), firsts, lasts)


def _every_token(segment: Segment) -> Content:
    keys, _ = word_keys(singular_words(segment))
    return Content(segment, keys, np.full(len(keys), CONTENT, np.uint8))
