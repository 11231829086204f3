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
        assert findings.sieve
        levels = list(content.windows(self.longest, keep=findings.sieve.passes))
        return count_windows(content, levels).shards(findings.shard_count)

    def prune(self, total: Tally, findings: Findings) -> Tally:
        return total.where(total["frequency"] >= findings.threshold)

    def conclude(self, shards: Iterable[tuple[int, Tally]], findings: Findings) -> Findings:
        kept: list[Tally] = []
        for _, shard in shards:
            kept.append(self.prune(shard, findings))
            if sum(map(len, kept)) > findings.settings.max_candidates:
                counts = concatenate(kept)
                findings = replace(findings, threshold=self._threshold_that_fits(counts, findings))
                kept = [self.prune(counts, findings)]
        counts = concatenate(kept)
        candidates = counts.where(counts["length"] >= self.shortest)
        return replace(findings, counts=counts, candidates=candidates)

    def _threshold_that_fits(self, counts: Tally, findings: Findings) -> int:
        frequencies = counts["frequency"][counts["length"] >= self.shortest]
        excess = len(frequencies) - findings.settings.max_candidates
        if excess <= 0 or findings.settings.min_frequency:
            return findings.threshold
        return int(np.partition(frequencies, excess - 1)[excess - 1]) + 1
