"""The candidates of one list as columns, joined with the counts that the measures need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Counts, Indices, Scores
from supergram.counting.passes import Findings
from supergram.counting.tally import Tally
from supergram.counting.windows import Content


@dataclass(frozen=True)
class Candidates:
    """`content` holds the candidates' own texts, one part for each row of `tally`."""

    findings: Findings
    tally: Tally
    content: Content

    def __len__(self) -> int:
        return len(self.tally)

    @property
    def frequency(self) -> Counts:
        return self.tally["frequency"]

    @cached_property
    def lengths(self) -> Counts:
        """Content words."""
        return np.diff(self.content.bounds).astype(np.int64)

    @cached_property
    def all_words(self) -> Counts:
        """Content words and stop words."""
        return np.diff(self.content.segment.tokens.bounds).astype(np.int64)

    @cached_property
    def word_frequencies(self) -> Counts:
        """f(w) for each position of `content`."""
        counts = self.findings.counts
        assert counts is not None
        return counts["frequency"][counts.index.find(self.content.keys)]

    def sum_over_words(self, values: Scores | Counts) -> Scores:
        """For each candidate, the sum of a value that is given for each position of `content`."""
        return np.bincount(self.content.parts, values, len(self)).astype(np.float64)

    @cached_property
    def nesting(self) -> tuple[Indices, Indices]:
        """Each distinct pair of rows where the first lies inside the longer second."""
        pairs = []
        for windows in self.content.windows(int(self.lengths.max(initial=1))):
            nested = self.tally.index.find(windows.keys)
            hosts = self.content.parts[windows.positions]
            inside = np.flatnonzero((nested != ABSENT) & (nested != hosts))
            pairs.append(np.stack([nested[inside], hosts[inside]], axis=1))
        distinct = KeyIndex(np.concatenate(pairs).view(np.uint64).ravel()).distinct
        rows = distinct.view(np.int32).reshape(-1, 2)
        return rows[:, 0], rows[:, 1]
