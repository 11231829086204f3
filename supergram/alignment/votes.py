"""Each occurrence of a term votes for the runs of words that may stand for it in the other language."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from supergram.alignment.bitext import Passages
from supergram.alignment.side import Side
from supergram.alignment.word_model import CERTAIN, MOST_WORDS, WordModel
from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.ranges import bounds_of, outermost, places_in_runs
from supergram.arrays.types import Bytes, Counts, Floats, Indices, Mask, WritableFloats
from supergram.counting.matches import Matches

# Each word of a run pays a toll. An occurrence has a vote at each toll, and one more for a listed term.
TOLLS = np.array([0.04, 0.17, 0.4])
KINDS = len(TOLLS) + 1

_LISTED_TOLL = 0.12
_NEEDED_ELSEWHERE = 0.2
_FEWEST_FREE, _MOST_VOTERS = 3, 300  # of one term
_MOST_CELLS = 40_000_000  # in one model
_PLAIN_ROUNDS, _MARKOV_ROUNDS = 2, 2


class Votes(NamedTuple):
    """Each is for the tokens from a first to a stop. Its weight is how well those fit, up to 1."""

    terms: Indices
    kinds: Indices
    firsts: Indices
    stops: Indices
    weights: Floats


def voters_among(found: Matches) -> tuple[Counts, Mask]:
    """Inside a longer term a word may have another sense, as "house" has in "House of Commons".

    So those occurrences vote only for a term that has few others. Of many, an even spread does.
    Beside their rows, it tells which terms ever stand free.
    """
    is_free = np.zeros(len(found.rows), bool)
    is_free[outermost(found.firsts, found.lasts)] = True
    free = np.bincount(found.rows, is_free)
    rows = np.flatnonzero(is_free | (free < _FEWEST_FREE)[found.rows])
    rows = rows[np.argsort(found.rows[rows], kind="stable")]
    terms = found.rows[rows]
    return np.sort(
        rows[places_in_runs(terms) % ((np.bincount(terms)[terms] - 1) // _MOST_VOTERS + 1) == 0]
    ), free > 0


def votes_of(
    voters: Matches, owners: Indices, listed: Matches, passages: Passages, side: Side, other: Side
) -> Votes:
    """`listed` are the other side's terms. Both are in tokens, and the voters come by `owners`."""
    words = passages.in_words(side, other)
    starts, ends = side.words_before[voters.firsts], side.words_before[voters.lasts + 1]
    listed_bounds = bounds_of(np.bincount(other.words_before[listed.firsts], minlength=len(other.words) + 1))
    listed_ends = other.words_before[listed.lasts + 1]
    firsts, lasts = np.zeros((2, len(owners), KINDS), np.int32)
    weights = np.zeros((len(owners), KINDS), np.float32)
    for rows in _bundles(words):
        model = WordModel(words.take(rows), side, other)
        model.train(_PLAIN_ROUNDS, _MARKOV_ROUNDS)
        places = np.full(len(words.pairs), -1, np.int32)
        places[rows] = np.arange(len(rows))
        own = np.flatnonzero((places[owners] >= 0) & (ends > starts))
        tops = words.firsts[owners[own]]
        projected = _project(
            places[owners[own]], starts[own] - tops, ends[own] - tops, model.passages.other_firsts,
            model.widths, model.cell_bounds, model.shares(), other.goes_on, listed_bounds, listed_ends,
        )  # fmt: skip
        firsts[own], lasts[own], weights[own] = (column.reshape(-1, KINDS) for column in projected)
    cast, kinds = np.nonzero(is_cast := weights > 0)
    tokens = other.words[firsts[is_cast]], other.words[lasts[is_cast]] + 1
    return Votes(voters.rows[cast], kinds.astype(np.int32), *tokens, weights[is_cast])


def _bundles(words: Passages) -> Iterator[Indices]:
    """Runs of passages of about one size, so that memory has a bound. Neighbours share their subject."""
    heights, widths = words.lengths()
    rows = np.flatnonzero((np.minimum(heights, widths) > 0) & (np.maximum(heights, widths) <= MOST_WORDS))
    if len(rows):
        cells = np.cumsum(heights[rows] * widths[rows], dtype=np.int64)
        count = -(-cells[-1] // _MOST_CELLS)
        yield from np.split(
            rows.astype(np.int32), np.searchsorted(cells, np.arange(1, count) * cells[-1] // count)
        )


@inlined
def _add_up_gains(
    cells: Bytes, width: int, start: int, end: int, needs: WritableFloats, sums: WritableFloats
) -> None:
    """One of their words gains if it comes from the term, or if the term's words come from it.

    It loses if other words do, as they do from a compound. `sums` gets the gains before each word.
    """
    for column in range(width):
        given = taken = 0
        for row in range(start, end):
            given += cells[np.uint32(2 * (row * width + column))]
            taken += cells[np.uint32(2 * (row * width + column) + 1)]
        gain = (given + min(taken, 2 * CERTAIN)) / 2 - _NEEDED_ELSEWHERE * min(needs[column] - taken, CERTAIN)
        sums[column + 1] = sums[column] + gain / CERTAIN


@inlined
def _best_run(sums: WritableFloats, goes_on: Mask, toll: float) -> tuple[int, int]:
    """Its first column, and the one after its last."""
    best, left, start, stop = 0.0, 0, 0, 0
    for column in range(len(goes_on)):
        if not goes_on[column] or sums[column] - sums[left] <= toll * (column - left):
            left = column
        gain = sums[column + 1] - sums[left] - toll * (column + 1 - left)
        if gain > best:
            best, start, stop = gain, left, column + 1
    return start, stop


@inlined
def _best_term(
    sums: WritableFloats, first: int, width: int, bounds: Indices, ends: Indices
) -> tuple[int, int]:
    best, start, stop = 0.0, 0, 0
    for left in range(width):
        for term in range(bounds[first + left], bounds[first + left + 1]):
            right = min(ends[term] - first, width)
            gain = sums[right] - sums[left] - _LISTED_TOLL * (right - left)
            if gain > best:
                best, start, stop = gain, left, right
    return start, stop


@kernel
def _project(
    passages: Indices,
    starts: Indices,
    ends: Indices,
    other_firsts: Indices,
    widths: Indices,
    cell_bounds: Indices,
    shares: Bytes,
    goes_on: Mask,
    listed_bounds: Indices,
    listed_ends: Indices,
) -> tuple[Indices, Indices, Floats]:
    """KINDS votes for each run of a passage's rows: their first and last word, and their weight.

    `needs` has what all our words take from each of theirs. `listed_bounds` has the terms that each opens.
    """
    firsts, lasts = np.zeros(len(passages) * KINDS, np.int32), np.zeros(len(passages) * KINDS, np.int32)
    weights = np.zeros(len(firsts), np.float32)
    needs, sums = np.zeros(MOST_WORDS, np.float32), np.zeros(MOST_WORDS + 1, np.float32)
    for one in range(len(passages)):
        passage = passages[one]
        first, width = np.int64(other_firsts[passage]).item(), np.int64(widths[passage]).item()
        cells = shares[2 * cell_bounds[passage] : 2 * cell_bounds[passage + 1]]
        for column in range(width if not one or passage != passages[one - 1] else 0):
            needs[column] = 0
            for cell in range(2 * column + 1, len(cells), 2 * width):
                needs[column] += cells[np.uint32(cell)]
        _add_up_gains(cells, width, starts[one], ends[one], needs, sums)
        for kind in range(KINDS):
            if kind < len(TOLLS):
                left, right = _best_run(sums, goes_on[first : first + width], TOLLS[kind])
            else:
                left, right = _best_term(sums, first, width, listed_bounds, listed_ends)
            vote = one * KINDS + kind
            firsts[vote], lasts[vote] = first + left, first + right - 1
            weights[vote] = min(
                2 * (sums[right] - sums[left]) / (ends[one] - starts[one] + max(right - left, 1)), 1
            )
    return firsts, lasts, weights
