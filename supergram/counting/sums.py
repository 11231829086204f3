"""Passes that give a column or two for the candidates, by summing something over their occurrences."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from supergram.arrays.types import Counts, Mask
from supergram.counting.counted import Counted
from supergram.counting.matches import Matches
from supergram.counting.passes import Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

# Sums of fractions are kept as whole numbers, with this for 1, so that their order cannot change them.
ONE = 2**32


@dataclass(frozen=True)
class CountColumns(Pass[Tally]):
    """A row for each candidate. Scans give tallies with their keys, and one that none holds gets 0."""

    counted: Counted

    sums: ClassVar[tuple[str, ...]]
    unions: ClassVar[tuple[str, ...]] = ()

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Tally:
        tally = self.counted.tally
        sums = {name: np.zeros(len(tally), np.int64) for name in self.sums}
        unions = {name: np.zeros(len(tally), np.uint64) for name in self.unions}
        for _, shard in shards:
            rows = tally.index.find(shard.keys)
            for name in (*sums, *unions):
                (sums if name in sums else unions)[name][rows] = shard[name]
        return Tally(tally.keys, sums, {}, unions=unions)


class SumOverOccurrences(CountColumns):
    @abstractmethod
    def values(self, content: Content, matches: Matches) -> Iterable[Counts | Mask]:
        """For each of the `sums`, a value for each match."""

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        matches = self.counted.matches(content)
        present = matches.present
        values = zip(self.sums, self.values(content, matches), strict=True)
        sums = {name: present.sum(column) for name, column in values}
        return Tally(self.counted.tally.keys[present.rows], sums, {}).shards(self.counted.lists.shard_count)
