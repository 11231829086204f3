"""The candidates of some lists, as the passes hand them on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from supergram.arrays.types import Mask
from supergram.counting.finders import PhraseFinder
from supergram.counting.lists import Lists
from supergram.counting.matches import Matches
from supergram.counting.tally import Tally
from supergram.counting.windows import Content


@dataclass(frozen=True)
class Counted:
    """The candidates, before they have any text."""

    lists: Lists
    counts: Tally  # the frequent words and n-grams
    tally: Tally  # a row for each candidate
    finder: PhraseFinder | None = None  # of the candidates, where their keys are not those of windows
    uncounted: PhraseFinder | None = None  # in an update, of those that the last run's totals lack

    @cached_property
    def longest(self) -> int:
        return int(self.tally["length"].max(initial=1))

    def matches(self, content: Content) -> Matches:
        """Where the candidates occur. It is remembered for the passes that share this read."""
        return content.remember(self.finder or self._ngram_finder, lambda one: one.matches(content))

    def new_matches(self, content: Content) -> Matches:
        """Those that the last run's totals do not hold."""
        if self.uncounted and content.was_counted:
            return content.remember(self.uncounted, lambda one: one.matches(content))
        return self.matches(content)

    @cached_property
    def _ngram_finder(self) -> PhraseFinder:
        """Every beginning of a frequent n-gram is frequent too, so the counts serve as the trail."""
        counts = self.counts
        return PhraseFinder(counts.index, self.tally.index.find(counts.keys), counts["length"] < self.longest)

    def keeping(self, kept: Mask) -> Self:
        if kept.all():
            return self
        finder = self.finder and self.finder.only(np.flatnonzero(kept))
        return replace(self, tally=self.tally.where(kept), finder=finder)

    def with_columns(self, added: Tally) -> Self:
        """`added` has the same rows as `tally`."""
        tally = self.tally
        return replace(
            self, tally=replace(tally, sums=tally.sums | added.sums, unions=tally.unions | added.unions)
        )

    def spelled(
        self,
        texts: pa.StringArray,
        other_forms: pa.ListArray | None = None,
        form_counts: pa.ListArray | None = None,
    ) -> "Spelled":
        return Spelled(
            self.lists,
            self.counts,
            self.tally,
            self.finder,
            texts=texts,
            other_forms=other_forms,
            form_counts=form_counts,
        )


@dataclass(frozen=True, kw_only=True)
class Spelled(Counted):
    texts: pa.StringArray
    other_forms: pa.ListArray | None  # if variants were counted
    form_counts: pa.ListArray | None  # the columns of `CountVariants`, for the text and then each other form

    def keeping(self, kept: Mask) -> Self:
        if kept.all():
            return self
        forms, counts = (
            None if one is None else one.filter(kept) for one in (self.other_forms, self.form_counts)
        )
        return replace(
            super().keeping(kept), texts=self.texts.filter(kept), other_forms=forms, form_counts=counts
        )
