"""The places where a definition may stand, found in one quick pass so that no pattern reads a whole text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from supergram.arrays.kernel import brief_kernel, inlined
from supergram.arrays.types import Indices, Mask

# A cue is spotted by a hash of its first letters, each of which shifts the earlier ones up and at last out.
_LETTERS, _SHIFT, _TABLE_SIZE = 4, 4, 1 << 16
_BEFORE_A_QUOTE = "\n\r\t \xa0\u2002\u2003\u2009\u202f()[.,:;/-–—•*“"


class Landmarks(NamedTuple):
    """`cues` are the start and the end of each. `quotes` are where a quotation may open."""

    cues: list[tuple[int, int]]
    quotes: list[int]


class LandmarkFinder:
    def __init__(self, cues: Sequence[str], quotes: str) -> None:
        assert all(len(cue) >= _LETTERS for cue in cues)
        self._cues = re.compile("|".join(map(re.escape, cues)) or "(?!)")
        self._is_cue, self._is_quote, self._may_precede = np.zeros((3, _TABLE_SIZE), bool)
        self._is_cue[[_hash_of(_codes(cue[:_LETTERS])) for cue in cues]] = True
        self._is_quote[_codes(quotes)] = True
        self._may_precede[_codes(_BEFORE_A_QUOTE)] = True

    def find(self, text: str) -> Landmarks:
        starts, quotes = _spot(_codes(text), self._is_cue, self._is_quote, self._may_precede)
        found = filter(None, (self._cues.match(text, at) for at in starts.tolist()))
        return Landmarks([cue.span() for cue in found], quotes.tolist())


def _codes(text: str) -> Indices:
    return np.array([text]).view(np.int32)


@inlined
def _hash_in(value: np.uint16, code: np.int32) -> np.uint16:
    return np.uint16((value << _SHIFT) ^ code)


@brief_kernel
def _hash_of(codes: Indices) -> int:
    value = np.uint16(0)
    for code in codes:
        value = _hash_in(value, code)
    return int(value)


@brief_kernel
def _spot(codes: Indices, is_cue: Mask, is_quote: Mask, may_precede: Mask) -> tuple[Indices, Indices]:
    """Where a cue may start, and where a quotation may. The tables are by 16 bits."""
    starts, quotes = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    start_count = quote_count = 0
    value = np.uint16(0)
    for at in range(len(codes)):
        value = _hash_in(value, codes[at])
        if is_cue[value] and at >= _LETTERS - 1:
            starts[start_count] = at - (_LETTERS - 1)
            start_count += 1
        if is_quote[np.uint16(codes[at])] and at and may_precede[np.uint16(codes[at - 1])]:
            quotes[quote_count] = at
            quote_count += 1
    return starts[:start_count], quotes[:quote_count]
