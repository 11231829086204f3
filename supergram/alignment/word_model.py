"""Which word translates which, learnt from the passages alone by expectation maximisation.

It is IBM Model 1 with a pull towards the diagonal, and then a hidden Markov model (Vogel and others, 1996).
Both directions are trained to agree (Liang and others, 2006). A *cell* is one of a passage's words on our
side with one on theirs, and a *link* is two stems that share a cell.
"""

import numpy as np

from supergram.alignment.bitext import Passages
from supergram.alignment.side import Side
from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.ranges import bounds_of, spread
from supergram.arrays.types import Bytes, Floats, Indices, WritableBytes, WritableFloats

MOST_WORDS = 160  # on one side of a passage
CERTAIN = 255

_NO_PARTNER = np.float32(0.0001)  # A word is left alone unless some link is about this likely.
_COGNATE = 1.0  # as if they had been linked so many times more
_SHRINKAGE, _UNSEEN = np.float32(0.3), np.float32(3)
# The odds of each step from one word's partner to the next word's, and of all the others together.
_STAY, _NEXT, _SKIP, _BACK, _SKIP_BACK, _SKIP_TWO, _LEAP = map(
    np.float32, (0.2, 0.2, 0.13, 0.2, 0.06, 0.06, 0.15)
)
_PAD = 3
_ONE = np.float32(1)


class WordModel:
    """Of some passages, in words. The cells of each are a matrix, with a row for each of our words."""

    def __init__(self, passages: Passages, side: Side, other: Side) -> None:
        self.passages = passages
        self.heights, self.widths = passages.lengths()
        self.cell_bounds = bounds_of(self.heights * self.widths)
        stems = side.stems[spread(passages.firsts, self.heights)]
        order = np.argsort(stems, kind="stable")
        widths = np.repeat(self.widths, self.heights)
        first_cells, other_firsts = (
            bounds_of(widths)[order],
            np.repeat(passages.other_firsts, self.heights)[order],
        )
        self._cells, self.stems, self.other_stems = _number_links(
            stems[order], first_cells, other_firsts, widths[order], other.stems, len(other.cognates)
        )
        self._sizes = len(side.cognates), len(other.cognates)
        self._prior = (side.cognates[self.stems] == other.cognates[self.other_stems]) * np.float32(_COGNATE)
        self.counts = np.zeros(len(self.stems), np.float32)
        self._odds = np.repeat(1 + self._prior, 2)

    def train(self, plain_rounds: int, markov_rounds: int = 0) -> None:
        for number in range(plain_rounds + markov_rounds):
            self.counts = self._expect(is_markov=number >= plain_rounds, shares=np.zeros(0, np.uint8))
            self._odds = _maximise(self.counts + self._prior, self.stems, self.other_stems, *self._sizes)

    def shares(self) -> Bytes:
        """Two for each cell, of CERTAIN: that their word comes from ours, and that ours comes from theirs."""
        self._expect(is_markov=True, shares=(shares := np.empty(2 * len(self._cells), np.uint8)))
        return shares

    def _expect(self, *, is_markov: bool, shares: Bytes) -> Floats:
        return _expect(self._cells, self.heights, self.widths, self._odds, int(is_markov), shares)


@kernel
def _number_links(
    stems: Indices,
    first_cells: Indices,
    other_firsts: Indices,
    widths: Indices,
    other_stems: Indices,
    other_stem_count: int,
) -> tuple[Indices, Indices, Indices]:
    """Each cell's link, and each link's stems. The rows come by stem, so an array does for a hash table."""
    cell_count = widths.sum()
    cells, ours, theirs = (
        np.empty(cell_count, np.int32),
        np.empty(cell_count, np.int32),
        np.empty(cell_count, np.int32),
    )
    latest = np.full(other_stem_count, -1, np.int32)
    count = first_of_stem = 0
    for row in range(len(stems)):
        if row and stems[row] != stems[row - 1]:
            first_of_stem = count
        for column in range(widths[row]):
            other = np.uint32(other_stems[np.uint32(other_firsts[row] + column)])
            if latest[other] < first_of_stem:
                latest[other], ours[count], theirs[count] = count, stems[row], other
                count += 1
            cells[np.uint32(first_cells[row] + column)] = latest[other]
    return cells, ours[:count].copy(), theirs[:count].copy()


@kernel
def _maximise(counts: Floats, stems: Indices, other_stems: Indices, size: int, other_size: int) -> Floats:
    """Two odds for each link. Small counts shrink, or a rare word would claim all that stands beside it."""
    totals, other_totals = np.full(size, _UNSEEN, np.float32), np.full(other_size, _UNSEEN, np.float32)
    for link in range(len(counts)):
        totals[np.uint32(stems[link])] += counts[link]
        other_totals[np.uint32(other_stems[link])] += counts[link]
    odds = np.empty(2 * len(counts), np.float32)
    for link in range(len(counts)):
        count = counts[link] * (counts[link] + _SHRINKAGE / 8) / (counts[link] + _SHRINKAGE) + np.float32(
            1e-6
        )
        odds[2 * link] = count / totals[np.uint32(stems[link])]
        odds[2 * link + 1] = count / other_totals[np.uint32(other_stems[link])]
    return odds


@inlined
def _plain(odds: WritableFloats, steps: int, states: int) -> None:
    """From the odds of each step's word in each state, to the share of each state."""
    for step in range(steps):
        row, total = odds[step * states : (step + 1) * states], _NO_PARTNER * np.float32(states / 4)
        place, unit = np.float32((step + 0.5) / steps), np.float32(1 / states)
        for state in range(states):
            row[state] *= _ONE - abs((np.float32(state) + np.float32(0.5)) * unit - place)
        for state in range(states):
            total += row[state]
        for state in range(states):
            row[state] *= _ONE / total


@inlined
def _markov(
    odds: WritableFloats, steps: int, states: int, forward: WritableFloats, last: WritableFloats
) -> None:
    """As `_plain`, by the forward-backward algorithm. `last` is one step's vector, with zeros round it."""
    for at in range(states + 2 * _PAD):
        last[at] = at == _PAD - 1
    total = _ONE
    for step in range(steps):
        row, reached = odds[step * states : (step + 1) * states], forward[step * states : (step + 1) * states]
        scale, leap = _ONE / total, _LEAP / np.float32(states)
        for at in range(states):
            near = _SKIP_TWO * last[at] + _SKIP * last[at + 1] + _NEXT * last[at + 2] + _STAY * last[at + 3]
            reached[at] = (near + _BACK * last[at + 4] + _SKIP_BACK * last[at + 5]) * scale + leap
        last[_PAD - 1], total = 0, np.float32(0)
        for at in range(states):
            last[at + _PAD] = reached[at] * (row[at] + _NO_PARTNER)
            total += last[at + _PAD]
    for at in range(states):
        last[at + _PAD] = 0
    total, leap = _ONE, _ONE
    for step in range(steps - 1, -1, -1):
        row, reached = odds[step * states : (step + 1) * states], forward[step * states : (step + 1) * states]
        ahead, scale = forward[steps * states : (steps + 1) * states], _ONE / total
        for at in range(states):
            near = (
                _SKIP_BACK * last[at + 1] + _BACK * last[at + 2] + _STAY * last[at + 3] + _NEXT * last[at + 4]
            )
            ahead[at] = (near + _SKIP * last[at + 5] + _SKIP_TWO * last[at + 6]) * scale + leap
        total, whole, leap = np.float32(0), np.float32(0), _LEAP / np.float32(states)
        for at in range(states):
            last[at + _PAD] = ahead[at] * (row[at] + _NO_PARTNER)
            total += last[at + _PAD]
            whole += last[at + _PAD] * reached[at]
        for at in range(states):
            row[at] *= reached[at] * ahead[at] * (_ONE / whole)


@kernel
def _expect(
    cells: Indices, heights: Indices, widths: Indices, odds: Floats, is_markov: int, shares: WritableBytes
) -> Floats:
    """Each link's expected count or, if there is room in `shares`, each cell's shares."""
    counts, room = np.zeros(len(odds) // 2, np.float32), (MOST_WORDS + 1) * (MOST_WORDS + 2 * _PAD)
    theirs, ours, forward, last = (
        np.empty(room, np.float32),
        np.empty(room, np.float32),
        np.empty(room, np.float32),
        np.empty(room, np.float32),
    )
    first = 0
    for passage in range(len(heights)):
        height, width = np.int64(heights[passage]).item(), np.int64(widths[passage]).item()
        for row in range(height):
            for column in range(width):
                link = np.uint64(2 * cells[np.uint64(first + row * width + column)])
                theirs[np.uint64(column * height + row)] = odds[link]
                ours[np.uint64(row * width + column)] = odds[link + np.uint64(1)]
        for own, steps, states in ((theirs, width, height), (ours, height, width)):
            if is_markov:
                _markov(own, steps, states, forward, last)
            else:
                _plain(own, steps, states)
        for row in range(height):
            for column in range(width):
                cell = np.uint64(first + row * width + column)
                from_ours, from_theirs = (
                    theirs[np.uint64(column * height + row)],
                    ours[np.uint64(row * width + column)],
                )
                if len(shares):
                    shares[cell + cell], shares[cell + cell + np.uint64(1)] = (
                        from_ours * CERTAIN,
                        from_theirs * CERTAIN,
                    )
                else:
                    counts[np.uint32(cells[cell])] += np.sqrt(from_ours * from_theirs)
        first += height * width
    return counts
