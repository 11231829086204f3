"""Merges the counts of one shard, for `CombinePerKey`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import apache_beam as beam

from supergram.counting.passes import Accumulator, bytes_in
from supergram.plan.flow import Piece
from supergram.plan.scratch import Inline, Scratch, Stored
from supergram.plan.scratch_folder import LocalScratchFolder

_FULL_BYTES = 256 << 20  # For all the shards of a pass together, in one worker of the local runner.


@dataclass
class _Counts:
    """On a cluster all is in `merged`, which Beam shuffles. The local runner sets some of it `aside`."""

    merged: Accumulator | None = None
    aside: list[Stored[Accumulator]] = field(default_factory=list)
    unweighed_bytes: int = 0


class MergeCountsFn(beam.CombineFn):
    def __init__(self, scratch: Scratch) -> None:
        super().__init__()
        self._local = scratch if isinstance(scratch, LocalScratchFolder) else None

    def create_accumulator(self) -> Any:
        return _Counts()

    def add_input(self, counts: Any, piece: Any) -> Any:
        if counts.merged is None:
            counts.merged = piece.accumulator()
        counts.merged.add(piece.counts)
        if self._local and _is_full(counts, piece):
            return _Counts(aside=[*counts.aside, self._local.spill(_compacted(counts.merged))])
        return counts

    def compact(self, counts: Any) -> Any:
        """Before the shuffle."""
        if counts.merged is None:
            return counts
        merged = _compacted(counts.merged)
        return _Counts(aside=[*counts.aside, self._local.carry(merged)]) if self._local else _Counts(merged)

    def merge_accumulators(self, accumulators: Iterable[Any]) -> Any:
        total: Accumulator | None = None
        for counts in accumulators:
            for other in chain([counts.merged], (stored.take() for stored in counts.aside)):
                if other is not None:
                    total = type(other)() if total is None else total
                    for piece in other.pieces():
                        total.add(piece)
        return _Counts(total)

    def extract_output(self, counts: Any) -> Any:
        total = self.merge_accumulators([counts]).merged.total()
        return self._local.carry(total) if self._local else Inline(total)


def _is_full(counts: _Counts, latest: Piece) -> bool:
    """Beam bounds a combiner by its keys and not by its bytes. Weighing merges, so it is seldom done."""
    assert counts.merged is not None
    counts.unweighed_bytes += bytes_in(latest.counts)
    if counts.unweighed_bytes <= (room := _FULL_BYTES // latest.shard_count):
        return False
    counts.unweighed_bytes = sum(map(bytes_in, counts.merged.pieces()))
    return counts.unweighed_bytes > room // 2


def _compacted(accumulator: Accumulator) -> Accumulator:
    accumulator.pieces()
    return accumulator
