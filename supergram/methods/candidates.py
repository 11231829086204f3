"""The candidates of some lists as columns, joined with the counts that the measures need."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Counts, Indices, Keys, Mask, Scores
from supergram.counting.counted import Spelled
from supergram.counting.lists import Lists
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

if TYPE_CHECKING:
    from supergram.methods.candidate_words import CandidateWords


@dataclass(frozen=True)
class Candidates:
    """`content` holds the candidates' own texts, one part for each row of `tally`."""

    spelled: Spelled
    content: Content

    @property
    def tally(self) -> Tally:
        return self.spelled.tally

    @property
    def lists(self) -> Lists:
        return self.spelled.lists

    @cached_property
    def total_words(self) -> Counts:
        """Of each candidate's list, as are `total_documents` and `threshold`."""
        return self.tally.per_row(self.lists.words)

    @property
    def total_documents(self) -> Counts:
        return self.tally.per_row(self.lists.documents)

    @property
    def threshold(self) -> Counts:
        return self.tally.per_row(self.lists.thresholds)

    @property
    def peers(self) -> Counts:
        """A number that the candidates of one length in one list have in common."""
        return self.lengths * len(self.lists) + self.tally.lists

    @property
    def by_list(self) -> list[Counts]:
        """The rows of each list."""
        numbers = self.tally.lists
        sizes = np.bincount(numbers, minlength=len(self.lists))
        return np.split(np.argsort(numbers, kind="stable"), np.cumsum(sizes)[:-1])

    @property
    def documents(self) -> Counts:
        return self.tally["documents"]

    @cached_property
    def words(self) -> "CandidateWords":
        from supergram.methods.candidate_words import CandidateWords

        return CandidateWords(self.content)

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
        return self.count_of(self.content.keys)

    @cached_property
    def word_sum(self) -> Scores:
        return self.sum_over_words(self.word_frequencies)

    @cached_property
    def log_product(self) -> Scores:
        """Σ log f(w)"""
        return self.sum_over_words(np.log(self.word_frequencies))

    @property
    def expected(self) -> Scores:
        """The frequency if the words were independent: ∏ f(w) / N^(n−1)."""
        return np.exp(self.log_product - (self.lengths - 1) * np.log(self.total_words))

    @property
    def splits(self) -> tuple[Indices, Counts, Counts]:
        """For each gap between two content words: its row, and the frequency of what lies on each side."""
        content = self.content
        after = np.flatnonzero(content.scales).astype(np.int32)
        rows = content.parts[after]
        left = content.keys_between(content.bounds[rows], after - 1)
        right = content.keys_between(after, content.bounds[rows + 1] - 1)
        return rows, self.count_of(left), self.count_of(right)

    def count_of(self, keys: Keys) -> Counts:
        """The frequency of words or n-grams that lie inside candidates."""
        counts = self.spelled.counts
        return counts["frequency"][counts.index.find(keys)]

    def sum_over_words(self, values: Scores | Counts | Mask) -> Scores:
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
