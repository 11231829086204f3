"""Aligns sentences by their lengths, after Gale and Church (1993), and by their numbers and line breaks.

A bead is up to three sentences of one document with up to three of the other. Costs are in nats.
"""

from typing import NamedTuple

import numpy as np

from supergram.alignment.guidance import guides
from supergram.alignment.sentences import Sentences
from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.ranges import bounds_of
from supergram.arrays.types import Bytes, Indices, Keys, Mask, Scores

_OURS, _THEIRS = (1, 1, 0, 2, 1, 2, 3, 1), (1, 0, 1, 1, 2, 2, 1, 3)
_PRIORS = (0.0, 3.0, 3.0, 2.2, 2.2, 4.0, 4.0, 4.0)
_LINE_BREAK = 1.5  # for one that the other side lacks
_SHARED_ANCHOR, _LONE_ANCHOR, _MOST_ANCHORS = 1.2, 0.6, 3
_VARIANCE, _LEAST_VARIANCE = 7.0, 60.0  # of a length, for each character
_NEVER = 1e30


class Beads(NamedTuple):
    """Those with sentences on both sides: the first, and the one after the last."""

    firsts: Indices
    stops: Indices
    other_firsts: Indices
    other_stops: Indices
    costs: Scores


def beads_of(ours: Sentences, theirs: Sentences) -> Beads:
    lows, highs, ratios = guides(ours, theirs)
    columns = [(one.bounds, one.lengths, one.starts_line, one.anchors) for one in (ours, theirs)]
    kinds, others, costs = _best_paths(
        *columns[0], *columns[1], lows, highs, bounds_of(highs - lows + 1), ratios
    )
    stops = np.flatnonzero(others >= 0).astype(np.int32)
    own, other = (np.array(sizes, np.int32)[kinds[stops]] for sizes in (_OURS, _THEIRS))
    return Beads(stops + 1 - own, stops + 1, others[stops] - other, others[stops], costs[stops])


@inlined
def _few_bits(bits: np.uint64) -> int:
    count = 0
    for _ in range(_MOST_ANCHORS):
        count += bits != 0
        bits &= bits - np.uint64(1)
    return count


@inlined
def _joined(
    lengths: Indices, starts_line: Mask, anchors: Keys, stop: int, count: int
) -> tuple[int, int, np.uint64]:
    """The length, the line breaks and the anchors of the sentences before `stop`."""
    length, breaks, bits = 0, 0, np.uint64(0)
    for at in range(stop - count, stop):
        length += lengths[at]
        breaks += starts_line[at]
        bits |= anchors[at]
    return length, breaks, bits


@inlined
def _cost(ours: tuple[int, int, np.uint64], theirs: tuple[int, int, np.uint64], ratio: float) -> float:
    scaled = theirs[0] / ratio
    square = (scaled - ours[0]) ** 2 / (_VARIANCE * (scaled + ours[0]) / 2 + _LEAST_VARIANCE)
    # Laws that are drafted in two languages at once stray further than a normal curve allows.
    cost = 6 * square / (10 + square) + square / 40 + _LINE_BREAK * abs(ours[1] - theirs[1])
    return (
        cost + _LONE_ANCHOR * _few_bits(ours[2] ^ theirs[2]) - _SHARED_ANCHOR * _few_bits(ours[2] & theirs[2])
    )


@kernel
def _best_paths(
    bounds: Indices,
    lengths: Indices,
    starts_line: Mask,
    anchors: Keys,
    other_bounds: Indices,
    other_lengths: Indices,
    other_starts_line: Mask,
    other_anchors: Keys,
    lows: Indices,
    highs: Indices,
    cells: Indices,
    ratios: Scores,
) -> tuple[Bytes, Indices, Scores]:
    """For each of our sentences that ends a bead: its kind, where it stops on their side, and its cost.

    `totals` holds the last four rows of the table of costs. `choices` holds the band of every row.
    """
    kinds, others, costs = (
        np.zeros(len(lengths), np.uint8),
        np.full(len(lengths), -1, np.int32),
        np.zeros(len(lengths)),
    )
    choices, totals = np.empty(cells[-1], np.uint8), np.empty((4, len(other_lengths) + 1))
    for pair in range(len(bounds) - 1):
        top, left = bounds[pair], other_bounds[pair]
        for row in range(top, bounds[pair + 1]):
            for column in range(lows[row], highs[row] + 1):
                best, choice = _NEVER, 1
                for kind in range(len(_OURS)):
                    above, before = row - _OURS[kind], column - _THEIRS[kind]
                    if above < top - 1 or before < left:
                        continue
                    if above < top:
                        total = _PRIORS[2] * (before - left) + _PRIORS[kind]
                    elif lows[above] <= before <= highs[above]:
                        total = totals[above & 3, before] + _PRIORS[kind]
                    else:
                        continue
                    if _OURS[kind] and _THEIRS[kind] and total < best + _SHARED_ANCHOR * _MOST_ANCHORS:
                        ours = _joined(lengths, starts_line, anchors, row + 1, _OURS[kind])
                        theirs = _joined(
                            other_lengths, other_starts_line, other_anchors, column, _THEIRS[kind]
                        )
                        total += _cost(ours, theirs, ratios[pair])
                    if total < best:
                        best, choice = total, kind
                totals[row & 3, column], choices[cells[row] + column - lows[row]] = best, choice
        row, column = bounds[pair + 1] - 1, other_bounds[pair + 1]
        while row >= top:
            column = max(min(column, highs[row]), lows[row])
            kind = choices[cells[row] + column - lows[row]]
            if _OURS[kind] and _THEIRS[kind]:
                ours = _joined(lengths, starts_line, anchors, row + 1, _OURS[kind])
                theirs = _joined(other_lengths, other_starts_line, other_anchors, column, _THEIRS[kind])
                kinds[row], others[row], costs[row] = (
                    kind,
                    column,
                    _PRIORS[kind] + _cost(ours, theirs, ratios[pair]),
                )
            row, column = row - _OURS[kind], column - _THEIRS[kind]
    return kinds, others, costs
