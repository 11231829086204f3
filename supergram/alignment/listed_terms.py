"""One language's listed terms, as the aligner needs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from supergram.alignment.side import Side
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import utf8_buffers
from supergram.arrays.types import Indices, Keys, Mask
from supergram.corpus.segment import Segment
from supergram.counting.matches import Matches


@dataclass(frozen=True)
class Language:
    """All its segments, its rows of `terms` by rank, and what finds those in a segment."""

    segments: Sequence[Segment]
    terms: pa.Table
    matches: Callable[[Segment], Matches]

    @cached_property
    def is_wanted(self) -> Mask:
        """The last is for ABSENT."""
        return np.append(self.terms["accepted"].to_numpy() | self.terms["known"].to_numpy(), False)

    def rows(self, keys: Keys) -> Indices:
        """The term that has each key, or ABSENT."""
        return np.append(self._index.firsts, np.int32(ABSENT))[self._index.find(keys)]

    def occurrences(self, side: Side) -> Matches:
        """In the tokens of that side."""
        found = zip(map(self.matches, side.segments), side.token_bases, strict=False)
        pieces = [(one.rows, one.firsts + base, one.lasts + base) for one, base in found]
        return Matches(*map(np.concatenate, zip(*pieces, strict=True)))

    @cached_property
    def _index(self) -> KeyIndex:
        digits, _ = utf8_buffers(self.terms["key"].combine_chunks())
        return KeyIndex(np.frombuffer(bytes.fromhex(digits.tobytes().decode()), ">u8").astype(np.uint64))
