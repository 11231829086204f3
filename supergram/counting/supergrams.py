"""Chains of frequent n-grams, and their exact frequencies.

Wherever a frequent chain's words occur, all their n-grams are frequent. So counting the longer
windows that are made of frequent n-grams counts every occurrence, whether or not it is a whole chain.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from supergram.arrays.keys import ABSENT
from supergram.arrays.types import Bytes, Mask
from supergram.counting.counted import Counted
from supergram.counting.passes import Pass
from supergram.counting.tally import Tally, concatenate, count_windows
from supergram.counting.windows import Content, Windows

LONGEST_NGRAM = 4
SHORTEST_CHAIN = 4
LONGEST_CHAIN = 10


@dataclass(frozen=True)
class RebuildSupergrams(Pass[Counted]):
    """Adds the frequent chains to the candidates, with a column `chains` that is 0 for mere n-grams."""

    counted: Counted

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        frequent = self.counted.counts.index

        def is_frequent(windows: Windows) -> Mask:
            if windows.length > LONGEST_NGRAM:
                return np.ones(len(windows.keys), bool)
            return np.not_equal(frequent.find(windows.keys), ABSENT)

        levels = list(content.windows(LONGEST_CHAIN, keep=is_frequent))
        if long_enough := levels[SHORTEST_CHAIN - 1 :]:
            chain_lengths = _chain_lengths(content, pairs=levels[1])
            is_chain = np.concatenate([chain_lengths[w.positions] == w.length for w in long_enough])
            tally = count_windows(content, long_enough, chains=is_chain.astype(np.int64))
            yield from tally.shards(self.counted.lists.shard_count)

    def prune(self, total: Tally) -> Tally:
        return total.where(
            (total["frequency"] >= total.per_row(self.counted.lists.thresholds)) & (total["chains"] > 0)
        )

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Counted:
        ngrams = self.counted.tally
        ngrams = replace(ngrams, sums=ngrams.sums | {"chains": np.zeros(len(ngrams), np.int64)})
        chains = concatenate([ngrams.take(slice(0)), *(shard for _, shard in shards)])
        only_ngrams = ngrams.where(chains.index.find(ngrams.keys) == ABSENT)
        return replace(self.counted, tally=concatenate([only_ngrams, chains]))


def _chain_lengths(content: Content, pairs: Windows) -> Bytes:
    """At the position where a chain starts, its length, cut to the longest; elsewhere 0.

    A frequent n-gram is covered by its frequent 2-grams, so those alone decide the chains.
    """
    covered = np.zeros(len(content), bool)
    covered[pairs.positions] = covered[pairs.positions + 1] = True
    continues = np.zeros(len(content) + 1, bool)
    continues[1:-1] = covered[1:] & covered[:-1] & (content.scales[1:] != 0)
    firsts = np.flatnonzero(covered & ~continues[:-1])
    lasts = np.flatnonzero(covered & ~continues[1:])
    lengths = np.zeros(len(content), np.uint8)
    lengths[firsts] = np.minimum(lasts - firsts + 1, LONGEST_CHAIN)
    return lengths
