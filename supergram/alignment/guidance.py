"""Provisions that are plainly the same in both documents, and the band that they leave for the rest.

A landmark is a sentence whose numbers and labels, such as those of "Article 12" or of a cross-reference,
no other sentence of its document has.
"""

import numpy as np

from supergram.alignment.sentences import Sentences
from supergram.arrays.kernel import kernel
from supergram.arrays.types import Counts, Indices, Keys, Scores

_MARGIN = 8  # A landmark may be wrong by this many sentences.
_WIDEST, _MOST_CELLS = 600, 300_000_000
_RATIOS = 0.6, 1.6
_FEWEST_FOR_RATIO = 10


def guides(ours: Sentences, theirs: Sentences) -> tuple[Indices, Indices, Scores]:
    """The first and last of their sentences that each of ours may meet, and each pair's ratio of lengths."""
    (keys, rows), (other_keys, other_rows) = _unique(ours), _unique(theirs)
    _, own, others = np.intersect1d(keys, other_keys, assume_unique=True, return_indices=True)
    order = np.argsort(rows[own])
    rows, other_rows = rows[own][order], other_rows[others][order]
    kept = _longest_ascent(other_rows)
    rows, other_rows = rows[kept], other_rows[kept]
    return *_band(ours, theirs, rows, other_rows), _ratios(ours, theirs, rows, other_rows)


def _unique(sentences: Sentences) -> tuple[Keys, Counts]:
    rows = np.flatnonzero(sentences.signatures)
    keys = sentences.signatures[rows] + sentences.pairs[rows].astype(np.uint64)
    distinct, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    return distinct[counts == 1], rows[firsts[counts == 1]]


def _band(ours: Sentences, theirs: Sentences, rows: Counts, other_rows: Counts) -> tuple[Indices, Indices]:
    """All between two landmarks or, if that is too much, a strip along its diagonal."""
    marks, other_marks = np.sort(np.append(rows, ours.bounds)), np.sort(np.append(other_rows, theirs.bounds))
    every, pairs = np.arange(len(ours.firsts)), ours.pairs
    after = np.searchsorted(marks, every, "right")
    low, high = other_marks[after - 1], other_marks[after]
    diagonal = low + (high - low) * (every - marks[after - 1]) // (marks[after] - marks[after - 1])
    # Whatever the strip's width, each row must reach the next.
    slope = (high - low) // (marks[after] - marks[after - 1]) + 1
    width = min(_WIDEST, _MOST_CELLS // max(len(every), 1) + _MARGIN) // 2 + slope
    lows = np.maximum(np.maximum(low, diagonal - width) - _MARGIN, theirs.bounds[pairs])
    highs = np.minimum(np.minimum(high, diagonal + width) + _MARGIN, theirs.bounds[pairs + 1])
    return lows.astype(np.int32), highs.astype(np.int32)


def _ratios(ours: Sentences, theirs: Sentences, rows: Counts, other_rows: Counts) -> Scores:
    """By the landmarks if there are enough, since one document may lack an annex."""
    pairs, count = ours.pairs, len(ours.bounds) - 1
    marked = [
        np.bincount(pairs[rows], own, count) for own in (ours.lengths[rows], theirs.lengths[other_rows])
    ]
    whole = [np.bincount(one.pairs, one.lengths, count) for one in (ours, theirs)]
    own, others = np.where(np.bincount(pairs[rows], minlength=count) >= _FEWEST_FOR_RATIO, marked, whole)
    return np.clip((others + 100) / (own + 100), *_RATIOS)


@kernel
def _longest_ascent(values: Counts) -> Counts:
    """The rows of a longest increasing subsequence. `tails` has the last row of the best of each length."""
    tails, before = np.empty(len(values) + 1, np.int64), np.empty(len(values), np.int64)
    tails[0], length = -1, 0
    for row in range(len(values)):
        low, high = 0, length
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if values[tails[middle]] < values[row] else (low, middle - 1)
        before[row], tails[low + 1] = tails[low], row
        length = max(length, low + 1)
    for place in range(length, 1, -1):
        tails[place - 1] = before[tails[place]]
    return tails[1 : length + 1]
