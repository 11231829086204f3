"""The exact count of words and n-grams, and the threshold that they must reach."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from supergram.counting.passes import Findings, Pass
from supergram.counting.tally import Tally, concatenate, count_windows
from supergram.counting.windows import Content

_WORDS_PER_STEP = 30_000
HIGHEST_THRESHOLD = 12


def threshold_for(words: int) -> int:
    """N // 30000 + 2, up to 12: the formula was tuned on single acts, and would starve a large corpus."""
    return min(words // _WORDS_PER_STEP + 2, HIGHEST_THRESHOLD)


@dataclass(frozen=True)
class CountNgrams(Pass):
    """Finds `counts`, and raises the threshold if more than `max_candidates` reach it.

    Windows of `shortest` words or more are candidates. Shorter ones are counted to score them.
    """

    shortest: int
    longest: int

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Tally]]:
        return count_windows(content, findings.windows(content, self.longest)).shards(findings.shard_count)

    def prune(self, total: Tally, findings: Findings) -> Tally:
        return total.where(total["frequency"] >= findings.threshold)

    def conclude(self, shards: Iterable[tuple[int, Tally]], findings: Findings) -> Findings:
        counts, threshold = commonest(shards, findings, self.shortest)
        candidates = counts.where(counts["length"] >= self.shortest)
        return replace(findings, sieve=None, threshold=threshold, counts=counts, candidates=candidates)


def commonest(shards: Iterable[tuple[int, Tally]], findings: Findings, shortest: int) -> tuple[Tally, int]:
    """All rows and the threshold, unless more than `max_candidates` have `shortest` words or more.

    Then the rarest go, and the threshold rises to match. One that the user gave is never raised.
    """
    limit = np.inf if findings.settings.min_frequency else findings.settings.max_candidates
    kept: list[Tally] = []
    floor = 0
    for _, shard in shards:
        kept.append(shard.where(shard["frequency"] >= floor) if floor else shard)
        if (excess := sum(np.count_nonzero(one["length"] >= shortest) for one in kept) - limit) > 0:
            merged, last_to_go = concatenate(kept), int(excess) - 1
            frequencies = merged["frequency"][merged["length"] >= shortest]
            floor = int(np.partition(frequencies, last_to_go)[last_to_go]) + 1
            kept = [merged.where(merged["frequency"] >= floor)]
    return concatenate(kept), max(findings.threshold, floor)
