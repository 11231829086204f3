"""Gives each batch the verdicts on its documents: their names, and which of them count."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import apache_beam as beam
import numpy as np
import pyarrow as pa

from supergram.corpus.catalog import Round, by_batch, entries_of, rejections_in, rounds
from supergram.corpus.versions import names_acts
from supergram.model.schemas import rejected_table
from supergram.model.settings import Settings
from supergram.store.stored_batches import file_of
from transforms import progress
from transforms.batching import StoredBatch
from transforms.parking import Parked, park_on_disk
from transforms.scratch import Scratch

Entries = Parked[pa.Table]


@dataclass(frozen=True)
class Pruning:
    """Old documents stay only if their file is `unchanged`, or was `read_again` and had rejections."""

    unchanged: frozenset[str]
    read_again: frozenset[str]


@dataclass(frozen=True)
class Replacing:
    """How new documents take the place of others."""

    force: bool = False
    is_update: bool = False
    pruning: Pruning | None = None


class Catalogue(beam.PTransform):
    """Returns the batches, and chunks of `rejected`.

    With one shard, a single worker runs all rounds. With more, each round is a shuffle.
    """

    def __init__(
        self,
        settings: Settings,
        scratch: Scratch,
        shards: int,
        rejected: beam.PCollection[pa.Table],
        replacing: Replacing,
    ) -> None:
        super().__init__()
        self._settings, self._scratch, self._shards = settings, scratch, shards
        self._rejected, self._pruning = rejected, replacing.pruning
        self._rounds = rounds(settings, force=replacing.force, is_update=replacing.is_update)

    def expand(self, batches: beam.PCollection[StoredBatch]) -> tuple[beam.PCollection, beam.PCollection]:
        scratch = self._scratch
        if self._pruning:
            failed = self._rejected | "Failed" >> beam.FlatMap(_failed_files, self._pruning)
            entries = batches | "Entries" >> beam.Map(
                _pruned_entries, self._settings, self._pruning, beam.pvalue.AsDict(failed)
            )
        else:
            entries = batches | "Entries" >> beam.Map(_entries, self._settings)
        for at, together in enumerate(
            [self._rounds] if self._shards == 1 else [[one] for one in self._rounds]
        ):
            entries = (
                entries
                | f"Shard {at}" >> beam.FlatMap(_shard, together[0], self._shards, scratch)
                | f"Group {at}" >> beam.GroupByKey()
                | f"Decide {at}" >> beam.Map(_decide, together)
            )
        verdicts = entries | "By batch" >> beam.FlatMap(_by_batch, scratch)
        keyed = batches | "Key" >> beam.Map(lambda batch: (batch.id, batch))
        return (
            (keyed, verdicts) | "Join" >> beam.CoGroupByKey() | "Attach" >> beam.FlatMap(_attach, scratch),
            entries | "Refused" >> beam.Map(lambda decided: rejected_table(rejections_in(decided))),
        )


def _entries(batch: StoredBatch, settings: Settings) -> pa.Table:
    rows = batch.as_read(with_text=False)
    if batch.units:
        rows = batch.as_read() if names_acts(rows, settings) else rows
        progress.report(progress.READ, len(rows))
    return entries_of(rows, batch.id, settings, batch.arrival)


def _failed_files(rejected: pa.Table, pruning: Pruning) -> Iterable[tuple[str, None]]:
    files = {file_of(source, pruning.read_again) for source in rejected["source"].to_pylist()}
    return ((file, None) for file in files if file)


def _pruned_entries(
    batch: StoredBatch, settings: Settings, pruning: Pruning, failed: dict[str, None]
) -> pa.Table:
    entries = _entries(batch, settings)
    if batch.arrival:
        return entries
    sources = entries["source"].to_pylist()
    kept = {
        source for source in set(sources) if file_of(source, pruning.unchanged) or file_of(source, failed)
    }
    is_pruned = pa.array([source not in kept for source in sources], pa.bool_())
    return entries.set_column(entries.column_names.index("is_pruned"), "is_pruned", is_pruned)


def _shard(entries: pa.Table, one: Round, count: int, scratch: Scratch) -> Iterator[tuple[int, Entries]]:
    shards = one.keys(entries) % np.uint64(count) if len(entries) else np.zeros(0)
    for shard in np.unique(shards).tolist():
        yield shard, park_on_disk(entries.filter(shards == shard), scratch)


def _decide(shard: tuple[int, Iterable[Entries]], together: list[Round]) -> pa.Table:
    entries = pa.concat_tables(piece.get() for piece in shard[1]).combine_chunks()
    for one in together:
        entries = one.run(entries)
    return entries


def _by_batch(entries: pa.Table, scratch: Scratch) -> Iterator[tuple[int, Entries]]:
    return ((batch_id, park_on_disk(own, scratch)) for batch_id, own in by_batch(entries))


def _attach(
    joined: tuple[int, tuple[Iterable[StoredBatch], Iterable[Entries]]], scratch: Scratch
) -> Iterator[StoredBatch]:
    _, ((batch,), verdicts) = joined
    pieces = list(verdicts)
    if len(pieces) > 1:
        pieces = [park_on_disk(pa.concat_tables(piece.get() for piece in pieces).sort_by("row"), scratch)]
    # A batch whose documents were all replaced or pruned has none.
    return (replace(batch, verdicts=piece) for piece in pieces)
