"""The sentences of one side, and what of each survives translation: its length, its numbers and its label."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from supergram.alignment.side import Side
from supergram.arrays.ranges import bounds_of, spread
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Indices, Keys, Mask
from supergram.language.tokens.scanner import STARTS_LINE, STARTS_SENTENCE
from supergram.language.tokens.vocabulary import LABEL, LETTER, NUMBER, NUMBERED, WORD

_FEWEST_TOKENS = 5  # Fewer are a label, such as "1.", and belong to what follows.
_SHORTEST_LAST_WORD = 3  # A shorter one before a full stop is an abbreviation.


class Sentences(NamedTuple):
    """In the order of the pairs. `bounds` has each pair's first sentence, and then their number.

    `anchors` has a bit for each number and label in the sentence, and `signatures` a hash of them all.
    """

    bounds: Indices
    firsts: Indices
    stops: Indices
    lengths: Indices
    starts_line: Mask
    anchors: Keys
    signatures: Keys

    @property
    def pairs(self) -> Indices:
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))


def sentences_of(side: Side, is_wanted: Mask) -> Sentences:
    """Of the documents of those pairs."""
    firsts = _first_tokens(side)
    stops = np.append(firsts[1:], len(side.forms)).astype(np.int32)
    first_parts, last_parts = side.parts_of_documents
    starts, ends = (
        np.searchsorted(firsts, side.part_bounds[parts]) for parts in (first_parts, last_parts + 1)
    )
    counts = (ends - starts) * is_wanted
    rows = spread(starts.astype(np.int32), counts)
    tokens, keys = _anchors(side)
    owners = np.searchsorted(firsts, tokens, "right") - 1
    anchors, signatures = np.zeros((2, len(firsts)), np.uint64)
    np.bitwise_or.at(anchors, owners, np.uint64(1) << (keys >> np.uint64(58)))
    np.add.at(signatures, owners, keys)
    lengths = np.add.reduceat(side.lengths.take(side.forms), firsts)
    starts_line = side.flags[firsts[rows]] & STARTS_LINE > 0
    spans = firsts[rows], stops[rows], lengths[rows].astype(np.int32)
    return Sentences(bounds_of(counts), *spans, starts_line, anchors[rows], signatures[rows])


def _first_tokens(side: Side) -> Indices:
    firsts = np.flatnonzero(side.flags & STARTS_SENTENCE)
    last_words = side.forms[np.maximum(firsts - 2, 0)]
    is_abbreviation = np.isin(side.shapes[last_words], (WORD, LETTER)) & (
        side.lengths[last_words] < _SHORTEST_LAST_WORD
    )
    is_sure = (
        side.capitalised[side.forms[firsts]]
        & ~is_abbreviation
        & (np.diff(firsts, prepend=0) >= _FEWEST_TOKENS)
    )
    return firsts[is_sure | (side.flags[firsts] & STARTS_LINE > 0)].astype(np.int32)


def _anchors(side: Side) -> tuple[Indices, Keys]:
    """The tokens that are numbers or labels, and a hash that is the same for "(1)", "1." and "1er"."""
    bare = pc.replace_substring_regex(pc.utf8_lower(side.written), r"^\D*(\d+).*|[()]", r"\1")
    is_anchor = np.isin(side.shapes, (NUMBER, NUMBERED, LABEL)).take(side.forms)
    openers = np.flatnonzero(side.flags[:-1] & STARTS_LINE)
    is_bracket = pc.equal(side.written, ")").to_numpy(zero_copy_only=False)
    is_anchor[openers[is_bracket[side.forms[openers + 1]]]] = True
    tokens = np.flatnonzero(is_anchor).astype(np.int32)
    return tokens, hash_strings(bare)[side.forms[tokens]] * np.uint64(0x9E3779B97F4A7C15)
