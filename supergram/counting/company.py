"""What shares a sentence with each candidate."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.ranges import bounds_of, spread
from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.counting.finders import PhraseFinder
from supergram.counting.matches import Matches
from supergram.counting.passes import Gathered
from supergram.counting.sums import CountColumns, SumOverOccurrences
from supergram.counting.tally import Tally, rows_by_shard
from supergram.counting.windows import Content

COMPANIONS = 20


class _Sentences(NamedTuple):
    """Distinct pairs of a candidate's row and a sentence; each sentence's length; and all their words."""

    rows: Indices
    sentences: Indices
    lengths: Indices
    words: Keys


class OwnWords(NamedTuple):
    """The keys of all candidates' words, and where each candidate's start."""

    keys: Keys
    bounds: Indices


class KnownTerms(NamedTuple):
    """Finds the user's terms in any list, and what each list has as other spellings of them."""

    anywhere: PhraseFinder
    in_each_list: PhraseFinder | None = None


@dataclass(frozen=True)
class CountCompanions(CountColumns):
    """`companions` is the count, in a candidate's `sentences`, of the 20 commonest other content words.

    Sentences are shuffled, not pairs of words, which would be many times more.
    """

    own_words: OwnWords

    sums = ("sentences", "companions")
    accumulator = Gathered

    def scan(self, content: Content) -> Iterator[tuple[int, _Sentences]]:
        matches, sentences = self.counted.matches(content), content.sentences
        pairs = KeyIndex(
            (sentences[matches.firsts].astype(np.int64) << 32 | matches.rows).view(np.uint64)
        ).firsts
        rows, holders = matches.rows[pairs], sentences[matches.firsts[pairs]]
        lengths = np.bincount(sentences).astype(np.int32)
        starts = bounds_of(lengths)
        for shard, chosen in enumerate(
            rows_by_shard(self.counted.tally.keys[rows], self.counted.lists.shard_count)
        ):
            needed = KeyIndex(holders[chosen].astype(np.uint64))
            words = content.keys[spread(starts[needed.distinct], lengths[needed.distinct])]
            yield shard, _Sentences(rows[chosen], needed.groups, lengths[needed.distinct], words)

    def prune(self, total: list[_Sentences]) -> Tally:
        rows, sentences, lengths, keys = (np.concatenate(column) for column in zip(*total, strict=True))
        sentences += np.repeat(
            bounds_of(np.array([len(p.lengths) for p in total]))[:-1], [len(p.rows) for p in total]
        )
        words = KeyIndex(keys)
        own_keys, own_bounds = self.own_words
        present, counts = np.unique(rows, return_counts=True)
        companions = _sum_commonest(
            present,
            bounds_of(counts),
            sentences[np.argsort(rows)],
            bounds_of(lengths),
            words.groups,
            len(words),
            words.find(own_keys),
            own_bounds,
        )
        return Tally(self.counted.tally.keys[present], {"sentences": counts, "companions": companions}, {})


@dataclass(frozen=True)
class CountKnownCompany(SumOverOccurrences):
    """The occurrences whose sentence holds a known term, apart from their own words."""

    known: KnownTerms

    sums = ("beside_known",)

    def values(self, content: Content, matches: Matches) -> Iterable[Mask]:
        found, sentences = [self.known.anywhere.matches(replace(content, lists=None))], content.sentences
        if self.known.in_each_list:
            found.append(self.known.in_each_list.matches(content))
        earliest_end = np.full(len(content), len(content), np.int32)
        latest_start = np.full(len(content), -1, np.int32)
        for known in found:
            np.minimum.at(earliest_end, sentences[known.firsts], known.lasts)
            np.maximum.at(latest_start, sentences[known.firsts], known.firsts)
        own = sentences[matches.firsts]
        return [(earliest_end[own] < matches.firsts) | (latest_start[own] > matches.lasts)]


@inlined
def _keep_if_among_highest(highest: Counts, count: int) -> None:
    """`highest` is in ascending order, and stays so."""
    place = 0
    if count > highest[0]:
        while place + 1 < len(highest) and highest[place + 1] < count:
            highest[place] = highest[place + 1]
            place += 1
        highest[place] = count


@kernel
def _sum_commonest(
    rows: Indices,
    row_bounds: Indices,
    sentences: Indices,
    sentence_bounds: Indices,
    words: Indices,
    word_count: int,
    own_words: Indices,
    own_bounds: Indices,
) -> Counts:
    """For each row, the summed counts of the commonest words in its `sentences`, its own words aside."""
    sums = np.zeros(len(rows), np.int64)
    counts = np.zeros(word_count, np.int64)
    met = np.empty(word_count + 1, np.int32)
    for at in range(len(rows)):
        met_count = 0
        for sentence in sentences[row_bounds[at] : row_bounds[at + 1]]:
            for word in words[sentence_bounds[sentence] : sentence_bounds[sentence + 1]]:
                met[met_count] = word
                met_count += counts[word] == 0
                counts[word] += 1
        for word in own_words[own_bounds[rows[at]] : own_bounds[rows[at] + 1]]:
            if word != ABSENT:
                counts[word] = 0
        highest = np.zeros(COMPANIONS, np.int64)
        for word in met[:met_count]:
            _keep_if_among_highest(highest, counts[word])
            counts[word] = 0
        for count in highest:
            sums[at] += count
    return sums
