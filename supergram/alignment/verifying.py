"""Checks aligned sentences by their words. It finds moved ones, and documents that do not match."""

from typing import NamedTuple

import numpy as np

from supergram.alignment.beads import beads_of
from supergram.alignment.bitext import Passages
from supergram.alignment.sentences import Sentences, sentences_of
from supergram.alignment.side import Side
from supergram.alignment.word_model import MOST_WORDS, WordModel
from supergram.arrays.kernel import kernel
from supergram.arrays.ranges import places_in_runs, spread
from supergram.arrays.types import Counts, Floats, Indices, Mask, Scores

_MOST_CELLS = 6_000_000  # to learn the dictionary from
_LEAST_FREQUENCY, _LEAST_LINKS, _LEAST_SHARE = 4, 2.0, 0.2
_NO_ENTRY, _RARE = -1, -2
# Shares of the frequent words whose translation is on the other side.
_DOUBTFUL, _WRONG, _MOVED, _NO_TRANSLATION = 0.4, 0.15, 0.5, 0.3
_DOUBT_OF_PASSAGE, _DOUBT_OF_DOCUMENT = 4, 40  # words, of which half count as found
_MEAN_COST, _COST_FOR_SHARE = 0.5, 4  # of a bead, where half the words agree
_NEAREST = 120  # Of the sentences that are left over, a moved one is sought among so many.


class _Dictionary(NamedTuple):
    """Each stem's likeliest translation, in each direction."""

    side: Side
    other: Side
    theirs: Indices
    ours: Indices

    def support(self, passages: Passages) -> tuple[Counts, Counts]:
        """How many of each passage's frequent words have their translation in it, and how many there are."""
        words = passages.in_words(self.side, self.other)
        ours = words.firsts, words.stops, self.side.stems
        theirs = words.other_firsts, words.other_stops, self.other.stems
        here = _support(*ours, self.theirs, *theirs, len(self.ours))
        there = _support(*theirs, self.ours, *ours, len(self.theirs))
        return here[0] + there[0], here[1] + there[1]


def aligned_sentences(side: Side, other: Side, is_wanted: Mask) -> Passages:
    """Of those pairs of documents."""
    ours, theirs = sentences_of(side, is_wanted), sentences_of(other, is_wanted)
    beads = beads_of(ours, theirs)
    pairs = ours.pairs[beads.firsts]
    passages = Passages(
        pairs, ours.firsts[beads.firsts], ours.stops[beads.stops - 1],
        theirs.firsts[beads.other_firsts], theirs.stops[beads.other_stops - 1],
    )  # fmt: skip
    dictionary = _learn(passages, side, other)
    found, asked = dictionary.support(passages)
    shares = _share(found, asked)
    is_translation = _are_translations(pairs, len(is_wanted), found, asked, beads.costs)

    own = _bead_of_each(ours, beads.firsts, beads.stops)
    others = _bead_of_each(theirs, beads.other_firsts, beads.other_stops)
    shares = np.append(shares, 0)  # for a sentence in no bead
    rows = np.flatnonzero(((shares[own] < _DOUBTFUL) | _define(ours, side)) & is_translation[ours.pairs])
    other_rows = np.flatnonzero((shares[others] < _DOUBTFUL) | _define(theirs, other))
    rows, other_rows, gained = _moved(ours, theirs, rows, other_rows, dictionary)
    is_better = gained > np.maximum(shares[own[rows]], shares[others[other_rows]])
    is_better &= (own[rows] != others[other_rows]) | (own[rows] < 0)
    rows, other_rows = rows[is_better], other_rows[is_better]
    shares[own[rows]] = shares[others[other_rows]] = 0
    kept = passages.take((shares[:-1] >= _WRONG) & is_translation[pairs])
    return kept.joined(_one_to_one(ours, theirs, rows, other_rows))


def _are_translations(pairs: Indices, count: int, found: Counts, asked: Counts, costs: Scores) -> Mask:
    """For each pair of documents. The better their words agree, the further their lengths may stray."""
    shares = _share(np.bincount(pairs, found, count), np.bincount(pairs, asked, count), _DOUBT_OF_DOCUMENT)
    mean_costs = np.bincount(pairs, costs, count) / np.maximum(np.bincount(pairs, minlength=count), 1)
    return (shares >= _NO_TRANSLATION) & (mean_costs <= _MEAN_COST + _COST_FOR_SHARE * (shares - 0.5))


def _learn(passages: Passages, side: Side, other: Side) -> _Dictionary:
    """From the shortest passages, which teach most for their cost."""
    words = passages.in_words(side, other)
    heights, widths = words.lengths()
    cells = heights.astype(np.int64) * widths * (np.maximum(heights, widths) <= MOST_WORDS)
    order = np.argsort(cells, kind="stable")
    rows = np.sort(order[(np.cumsum(cells[order]) <= _MOST_CELLS) & (cells[order] > 0)])
    model = WordModel(words := words.take(rows), side, other)
    model.train(3)
    counts = [
        np.bincount(one.stems[spread(firsts, lengths[rows])], minlength=len(one.cognates))
        for one, firsts, lengths in ((side, words.firsts, heights), (other, words.other_firsts, widths))
    ]
    theirs = _likeliest(model.stems, model.other_stems, model.counts, counts[0])
    return _Dictionary(
        side, other, theirs, _likeliest(model.other_stems, model.stems, model.counts, counts[1])
    )


def _likeliest(stems: Indices, other_stems: Indices, counts: Floats, frequencies: Counts) -> Indices:
    links = np.flatnonzero(counts >= np.maximum(_LEAST_SHARE * frequencies, _LEAST_LINKS)[stems])
    links = links[np.argsort(counts[links], kind="stable")]
    entries = np.full(len(frequencies), _NO_ENTRY, np.int32)
    entries[stems[links]] = other_stems[links]
    return np.where(frequencies >= _LEAST_FREQUENCY, entries, _RARE).astype(np.int32)


def _share(found: Counts | Scores, asked: Counts | Scores, doubt: int = _DOUBT_OF_PASSAGE) -> Scores:
    return (found + doubt / 2) / (asked + doubt)


def _define(sentences: Sentences, side: Side) -> Mask:
    """Which hold a definition. Each language may list those in its own alphabetical order."""
    tokens = np.sort(side.definition_tokens)
    return np.searchsorted(tokens, sentences.stops) > np.searchsorted(tokens, sentences.firsts)


def _bead_of_each(sentences: Sentences, firsts: Indices, stops: Indices) -> Counts:
    beads = np.full(len(sentences.firsts), -1)
    beads[spread(firsts, stops - firsts)] = np.repeat(np.arange(len(firsts)), stops - firsts)
    return beads


def _moved(
    ours: Sentences, theirs: Sentences, rows: Counts, other_rows: Counts, dictionary: _Dictionary
) -> tuple[Counts, Counts, Scores]:
    """Among the sentences that are left over, those that are each other's best match, and how good."""
    pairs, other_pairs = ours.pairs[rows], theirs.pairs[other_rows]
    starts, ends = (np.searchsorted(other_pairs, pairs, at) for at in ("left", "right"))
    counts = np.minimum(ends - starts, _NEAREST)
    centres = starts + places_in_runs(pairs) * (ends - starts) // np.bincount(pairs)[pairs]
    starts = np.clip(centres - _NEAREST // 2, starts, ends - counts).astype(np.int32)
    rows, other_rows = np.repeat(rows, counts), other_rows[spread(starts, counts)]
    lengths, other_lengths = ours.lengths[rows], theirs.lengths[other_rows]
    may_fit = (lengths < 2 * other_lengths) & (other_lengths < 2 * lengths)
    rows, other_rows = rows[may_fit], other_rows[may_fit]
    shares = _share(*dictionary.support(_one_to_one(ours, theirs, rows, other_rows)))
    order = np.flatnonzero(shares > _MOVED)
    order = order[np.argsort(-shares[order], kind="stable")]
    own, others = (np.unique(one[order], return_index=True)[1] for one in (rows, other_rows))
    mutual = order[np.intersect1d(own, others)]
    return rows[mutual], other_rows[mutual], shares[mutual]


def _one_to_one(ours: Sentences, theirs: Sentences, rows: Counts, other_rows: Counts) -> Passages:
    return Passages(
        ours.pairs[rows],
        ours.firsts[rows],
        ours.stops[rows],
        theirs.firsts[other_rows],
        theirs.stops[other_rows],
    )


@kernel
def _support(
    firsts: Indices,
    stops: Indices,
    stems: Indices,
    entries: Indices,
    other_firsts: Indices,
    other_stops: Indices,
    other_stems: Indices,
    other_stem_count: int,
) -> tuple[Counts, Counts]:
    """`last_seen` has the last passage in which each of their stems stood."""
    found, asked = np.zeros(len(firsts), np.int64), np.zeros(len(firsts), np.int64)
    last_seen = np.full(other_stem_count, -1, np.int32)
    for passage in range(len(firsts)):
        for word in range(other_firsts[passage], other_stops[passage]):
            last_seen[other_stems[word]] = passage
        for word in range(firsts[passage], stops[passage]):
            entry = entries[stems[word]]
            asked[passage] += entry != _RARE
            found[passage] += entry >= 0 and last_seen[entry] == passage
    return found, asked
