"""Passes that add columns to the candidates, by summing something over their occurrences."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from supergram.arrays.types import Counts, Mask
from supergram.counting.matches import Matches
from supergram.counting.passes import Findings, Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

# Sums of fractions are kept as whole numbers of this unit, so that their order cannot change them.
UNIT = 2**32


class AddColumns(Pass):
    """Scans give tallies keyed as the candidates are. A candidate that none of them holds gets 0."""

    @abstractmethod
    def columns(self, findings: Findings) -> Iterable[str]: ...

    def conclude(self, shards: Iterable[tuple[int, Tally]], findings: Findings) -> Findings:
        candidates = findings.candidates
        added = {name: np.zeros(len(candidates), np.int64) for name in self.columns(findings)}
        for _, shard in shards:
            rows = candidates.index.find(shard.keys)
            for name, column in added.items():
                column[rows] = shard[name]
                added[name] = column.view(shard[name].dtype)
        return replace(findings, candidates=replace(candidates, sums=candidates.sums | added))


class SumOverOccurrences(AddColumns):
    @abstractmethod
    def values(self, content: Content, matches: Matches, findings: Findings) -> Iterable[Counts | Mask]:
        """For each of the columns, a value for each match."""

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Tally]]:
        matches = findings.matches(content)
        present = matches.present
        values = zip(self.columns(findings), self.values(content, matches, findings), strict=True)
        sums = {name: present.sum(column) for name, column in values}
        return Tally(findings.candidates.keys[present.rows], sums, {}).shards(findings.shard_count)
