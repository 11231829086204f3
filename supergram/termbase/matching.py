"""Finds any list of terms, in all their inflected forms, in any texts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.ranges import outermost
from supergram.arrays.types import Counts, Indices, Keys
from supergram.corpus.segment import Segment, tokenize
from supergram.counting.roles import STOP, roles_of
from supergram.language.tokens.scanner import STARTS_LINE
from supergram.language.tokens.vocabulary import SYMBOL
from supergram.methods.term_keys import chained, singular_words, word_keys
from supergram.model.settings import Settings

_MORE_TOKENS = 2  # that a text may cut a term into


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

    def spans(self) -> Iterator[tuple[int, int, int]]:
        """The group, the start and the end of each."""
        return zip(self.groups.tolist(), self.starts.tolist(), self.ends.tolist(), strict=True)

    def outermost(self) -> "Found":
        """Those that lie in no other."""
        return self.take(outermost(self.firsts, self.lasts))


class Matcher:
    """Terms with one `key` are a group, whatever their hyphens and spaces. `groups` has each term's."""

    def __init__(self, terms: pa.StringArray | Sequence[str], language: str) -> None:
        self.phrases = phrases = tokenize(terms, language)
        keys, scales = word_keys(singular_words(phrases))
        self._keys = KeyIndex(chained(phrases.tokens.forms, phrases.tokens.bounds, keys, scales)[0])
        self.groups, self._lengths = self._keys.groups, np.diff(phrases.tokens.bounds)[self._keys.firsts]
        self._symbols = keys[phrases.vocabulary.shapes == SYMBOL]

    def groups_of(self, terms: Sequence[str]) -> Indices:
        """The group of each of some other terms, or ABSENT."""
        return self._keys.find(Matcher(terms, self.phrases.language).term_keys)

    @property
    def term_keys(self) -> Keys:
        return self._keys.distinct[self.groups]

    def find(self, segment: Segment, words: pa.StringArray | None = None) -> Found:
        """In the order of the text. `words` may say how to read each form, in place of its singular."""
        form_keys, form_scales = word_keys(singular_words(segment) if words is None else words)
        forms, is_symbol = segment.tokens.forms, segment.vocabulary.shapes == SYMBOL
        may_stand = (~is_symbol | np.isin(form_keys, self._symbols))[forms]
        goes_on = np.append(may_stand & (segment.tokens.flags & STARTS_LINE == 0), False)
        is_stop = ((roles_of(segment.vocabulary, segment.language, Settings()) == STOP) | is_symbol)[forms]
        firsts = np.flatnonzero(may_stand).astype(np.int32)
        keys, found = form_keys[forms[firsts]], [np.zeros((3, 0), np.int32)]
        for extra in range(self._lengths.max(initial=0) + _MORE_TOKENS):
            groups = self._keys.find(keys)
            own, starts = groups[groups != ABSENT], firsts[groups != ABSENT]
            # "A part" is not "apart".
            is_real = (self._lengths[own] == extra + 1) | ~(is_stop[starts] | is_stop[starts + extra])
            found.append(np.array([own, starts, starts + extra], np.int32)[:, is_real])
            firsts, keys = firsts[is_longer := goes_on[firsts + extra + 1]], keys[is_longer]
            added = forms[firsts + extra + 1]
            keys = keys * form_scales[added] + form_keys[added]
        groups, firsts, lasts = np.concatenate(found, axis=1)
        groups, firsts, lasts = (
            column[np.argsort(firsts, kind="stable")] for column in (groups, firsts, lasts)
        )
        return Found(groups, *segment.locate(firsts, lasts), firsts, lasts)
