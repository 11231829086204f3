"""Stretches of two documents that say the same."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.alignment.side import Side
from supergram.arrays.ranges import spread
from supergram.arrays.types import Counts, Indices, Mask
from supergram.counting.matches import Matches
from supergram.model.schemas import SCHEMAS


class Passages(NamedTuple):
    """Each one's pair of documents, and its first token and the token after its last, on either side."""

    pairs: Indices
    firsts: Indices
    stops: Indices
    other_firsts: Indices
    other_stops: Indices

    def take(self, rows: Counts | Indices | Mask) -> "Passages":
        return Passages(*(column[rows] for column in self))

    def joined(self, *others: "Passages") -> "Passages":
        """In the order of the pairs, and then of the text."""
        whole = Passages(*map(np.concatenate, zip(self, *others, strict=True)))
        return whole.take(np.lexsort((whole.firsts, whole.pairs)))

    def lengths(self) -> tuple[Indices, Indices]:
        """Of each, on our side and on theirs."""
        return self.stops - self.firsts, self.other_stops - self.other_firsts

    def flipped(self) -> "Passages":
        return Passages(self.pairs, self.other_firsts, self.other_stops, self.firsts, self.stops)

    def at(self, tokens: Indices) -> Indices:
        """The passage that holds each of our tokens, or -1."""
        order = np.argsort(self.firsts, kind="stable").astype(np.int32)
        owners = order[np.searchsorted(self.firsts[order], tokens, "right") - 1]
        return np.where((self.firsts[owners] <= tokens) & (tokens < self.stops[owners]), owners, np.int32(-1))

    def holding(self, found: Matches) -> tuple[Matches, Indices]:
        """The matches that lie in a passage, by passage, and the passage of each."""
        owners = self.at(found.firsts)
        rows = np.flatnonzero((owners >= 0) & (found.lasts < self.stops[owners]))
        rows = rows[np.argsort(owners[rows], kind="stable")]
        return found.take(rows), owners[rows]

    def in_words(self, side: Side, other: Side) -> "Passages":
        """With words in place of tokens."""
        own, others = side.words_before, other.words_before
        return Passages(
            self.pairs, own[self.firsts], own[self.stops], others[self.other_firsts], others[self.other_stops]
        )

    def table(self, side: Side, other: Side) -> pa.Table:
        """As rows of `alignments`."""
        columns = [side.documents.take(self.pairs), side.starts(self.firsts), side.ends(self.stops)]
        columns += [
            other.documents.take(self.pairs),
            other.starts(self.other_firsts),
            other.ends(self.other_stops),
        ]
        return pa.table(columns, schema=SCHEMAS["alignments"])


def units_of_memories(side: Side, other: Side, pairs: Indices) -> Passages:
    """The lines that both sides of those pairs have filled."""
    (firsts, stops, starts, counts), (other_firsts, other_stops, other_starts, other_counts) = (
        _lines(one, pairs) for one in (side, other)
    )
    counts = np.minimum(counts, other_counts)
    own, others = spread(starts, counts), spread(other_starts, counts)
    units = Passages(
        np.repeat(pairs, counts), firsts[own], stops[own], other_firsts[others], other_stops[others]
    )
    return units.take((units.stops > units.firsts) & (units.other_stops > units.other_firsts))


def _lines(side: Side, pairs: Indices) -> tuple[Indices, Indices, Indices, Indices]:
    """The first token and the stop of every line, and each pair's first line and number of lines."""
    bases = zip(side.segments, side.part_bases, strict=False)
    parts = np.concatenate([one.works.line_parts + base for one, base in bases])
    firsts = side.tokens_at(parts, np.concatenate([one.works.line_starts for one in side.segments]))
    stops = np.minimum(np.append(firsts[1:], len(side.forms)), side.part_bounds[parts + 1]).astype(np.int32)
    starts, ends = (np.searchsorted(parts, side.parts_of_documents[0][pairs], at) for at in ("left", "right"))
    return firsts, stops, starts.astype(np.int32), (ends - starts).astype(np.int32)
