"""Gathers the terms that the texts define or abbreviate, and counts those that no candidate covers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.strings import hash_strings, take_strings
from supergram.corpus.marks import merge_marks
from supergram.corpus.segment import Marks
from supergram.counting.passes import Findings, Gathered, Pass
from supergram.counting.tally import Tally, rows_by_shard
from supergram.counting.windows import Content


class GatherMarks(Pass):
    """Notes the `defined` terms, and `abbreviations`: a table of each `term` and its `expansion`."""

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Marks]]:
        marks = content.segment.marks
        keys = hash_strings(pc.utf8_lower(marks.terms))
        for shard, rows in enumerate(rows_by_shard(keys, findings.shard_count)):
            # Copied, so that they do not keep the segment's whole file mapped.
            own = np.arange(len(keys))[rows]
            documents, terms, expansions = (take_strings(column, own) for column in marks[:3])
            yield shard, Marks(documents, terms, expansions, marks.frequencies[own])

    def accumulator(self) -> Gathered:
        return Gathered()

    def prune(self, total: list[Marks], findings: Findings) -> pa.Table:
        return merge_marks(total)

    def conclude(self, shards: Iterable[tuple[int, pa.Table]], findings: Findings) -> Findings:
        marks = pa.concat_tables(shard for _, shard in shards).sort_by([("term", "ascending")])
        is_pair = pc.binary_length(marks["expansion"]).to_numpy() > 0
        notes = {
            "defined": take_strings(marks["term"].combine_chunks(), np.flatnonzero(~is_pair)),
            "abbreviations": marks.filter(is_pair),
        }
        return replace(findings, notes=findings.notes | notes)


class CountLiterally(Pass):
    """Notes `literal_counts`, by row of the note `literal`: a LiteralFinder, if one is needed."""

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Tally]]:
        if finder := findings.notes["literal"]:
            matches = finder.matches(content.segment)
            parts = content.segment.locate(matches.firsts, matches.lasts)[0]
            counts = dict(zip(("frequency", "documents"), matches.counts(parts), strict=True))
            yield 0, Tally(matches.present.rows.astype(np.uint64), counts, {}, content.segment.owner)

    def conclude(self, shards: Iterable[tuple[int, Tally]], findings: Findings) -> Findings:
        return replace(findings, notes=findings.notes | {"literal_counts": dict(shards).get(0)})
