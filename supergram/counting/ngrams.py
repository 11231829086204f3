"""The exact count of words and n-grams, and the threshold that they must reach."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from supergram.counting.counted import Counted
from supergram.counting.lists import Lists
from supergram.counting.passes import Pass
from supergram.counting.sieve import Sieve
from supergram.counting.tally import Tally, concatenate, count_windows
from supergram.counting.windows import Content

_WORDS_PER_STEP = 30_000
HIGHEST_THRESHOLD = 12


def threshold_for(words: int) -> int:
    """N // 30000 + 2, up to 12: the formula was tuned on single acts, and would starve a large corpus."""
    return min(words // _WORDS_PER_STEP + 2, HIGHEST_THRESHOLD)


@dataclass(frozen=True)
class CountNgrams(Pass[Counted]):
    """Windows of `shortest` words or more are candidates. Shorter ones are counted to score them."""

    lists: Lists
    sieve: Sieve | None
    shortest: int
    longest: int

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        windows = content.windows(self.longest, keep=self.sieve.passes if self.sieve else None)
        return count_windows(content, list(windows)).shards(self.lists.shard_count)

    def prune(self, total: Tally) -> Tally:
        return total.where(total["frequency"] >= total.per_row(self.lists.thresholds))

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Counted:
        counts, lists = commonest(shards, self.lists, self.shortest)
        return Counted(lists, counts, counts.where(counts["length"] >= self.shortest))


def commonest(shards: Iterable[tuple[int, Tally]], lists: Lists, shortest: int) -> tuple[Tally, Lists]:
    """All rows, unless a list has more than `max_candidates` of `shortest` words or more.

    Then its rarest go, and its threshold rises to match. One that the user gave is never raised.
    """
    limit = np.inf if lists.settings.min_frequency else lists.settings.max_candidates
    kept: list[Tally] = []
    floors = np.full(len(lists), lists.floors, np.int64)
    for _, shard in shards:
        kept.append(shard.where(shard["frequency"] >= shard.per_row(floors)) if floors.any() else shard)
        if sum(np.count_nonzero(one["length"] >= shortest) for one in kept) <= limit:
            continue
        merged = concatenate(kept)
        is_candidate = merged["length"] >= shortest
        frequencies, owners = merged["frequency"][is_candidate], merged.lists[is_candidate]
        for number in np.flatnonzero(np.bincount(owners) > limit):
            own = frequencies[owners == number]
            last_to_go = len(own) - int(limit) - 1
            floors[number] = np.partition(own, last_to_go)[last_to_go] + 1
        kept = [merged.where(merged["frequency"] >= merged.per_row(floors))]
    return concatenate(kept), replace(lists, thresholds=np.maximum(lists.thresholds, floors), floors=floors)
