"""Gathers the terms that the texts define or abbreviate."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.strings import hash_strings, take_strings
from supergram.arrays.types import Indices
from supergram.corpus.marks import merge_marks
from supergram.corpus.segment import Marks
from supergram.counting.lists import Lists
from supergram.counting.passes import Gathered, Pass
from supergram.counting.tally import rows_by_shard
from supergram.counting.windows import Content


class Marked(NamedTuple):
    """Both have a `term` and its `list`. An abbreviation has an `expansion`, and is counted."""

    defined: pa.Table
    abbreviations: pa.Table


@dataclass(frozen=True)
class GatherMarks(Pass[Marked]):
    lists: Lists

    accumulator = Gathered

    def scan(self, content: Content) -> Iterator[tuple[int, tuple[Marks, Indices]]]:
        marks = content.segment.marks
        owners = content.part_lists[pc.index_in(marks.documents, content.segment.parts.documents).to_numpy()]
        keys = hash_strings(pc.utf8_lower(marks.terms))
        for shard, rows in enumerate(rows_by_shard(keys, self.lists.shard_count)):
            # Copied, so that they do not keep the segment's whole file mapped.
            own = np.arange(len(keys))[rows]
            documents, terms, expansions = (take_strings(column, own) for column in marks[:3])
            yield shard, (Marks(documents, terms, expansions, marks.frequencies[own]), owners[own])

    def prune(self, total: list[tuple[Marks, Indices]]) -> pa.Table:
        return merge_marks(total)

    def conclude(self, shards: Iterable[tuple[int, pa.Table]]) -> Marked:
        marks = pa.concat_tables(shard for _, shard in shards).sort_by([("term", "ascending")])
        is_pair = pc.binary_length(marks["expansion"]).to_numpy() > 0
        return Marked(marks.filter(~is_pair), marks.filter(is_pair))
