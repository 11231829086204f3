"""Gives each batch the verdicts on its documents: their names, and which of them count."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pyarrow as pa

from supergram.corpus.catalog import Round, by_batch, cards_of, rejections_in, rounds
from supergram.corpus.versions import names_acts
from supergram.model.schemas import rejected_table
from supergram.plan import progress
from supergram.plan.batching import Batch, NewBatch
from supergram.plan.flow import Flow
from supergram.plan.job import Job
from supergram.plan.scratch import Scratch, Stored
from supergram.reading.sources import file_of

Cards = Stored[pa.Table]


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


def catalogue(
    batches: Flow[Batch], rejected: Flow[pa.Table], job: Job, replacing: Replacing
) -> tuple[Flow[Batch], Flow[pa.Table]]:
    """The batches with their verdicts, and more chunks of `rejected`.

    With one shard, a single worker runs all rounds. With more, each round is a shuffle.
    """
    if pruning := replacing.pruning:
        failed = rejected.map("Failed files", _failed_files, pruning).whole()
        cards = batches.map("Cards", _pruned_cards, job, pruning, failed)
    else:
        cards = batches.map("Cards", _cards, job)
    every = rounds(job.settings, force=replacing.force, is_update=replacing.is_update)
    for at, together in enumerate([every] if job.catalog_shards == 1 else [[one] for one in every], 1):
        shards = cards.map(f"Shard cards {at}", _shard, together[0], job.catalog_shards, job.scratch)
        cards = shards.group(f"Group cards {at}").map(f"Decide {at}", _decide, together)
    decided = cards.split("Verdicts", ("verdicts", "rejected"), _by_batch, job.scratch)
    keyed = cast("Flow[tuple[int, Batch | Cards]]", batches.map("Key batches", _keyed))
    joined = keyed.join("Batches and verdicts", decided["verdicts"]).group("Group by batch")
    return joined.map("Attach verdicts", _attach, job.scratch), decided["rejected"]


def _cards(batch: Batch, job: Job) -> Iterator[pa.Table]:
    rows = batch.rows(with_text=False)
    if not isinstance(batch, NewBatch):
        rows = batch.rows() if names_acts(rows, job.settings) else rows
        job.report(progress.READ, len(rows))
    yield cards_of(rows, batch.id, job.settings, batch.arrival)


def _failed_files(rejected: pa.Table, pruning: Pruning) -> Iterable[str]:
    return filter(None, {file_of(source, pruning.read_again) for source in rejected["source"].to_pylist()})


def _pruned_cards(batch: Batch, job: Job, pruning: Pruning, failed: Iterable[str]) -> Iterator[pa.Table]:
    (cards,) = _cards(batch, job)
    if not batch.arrival:
        sources, failed = cards["source"].to_pylist(), set(failed)
        kept = {one for one in set(sources) if file_of(one, pruning.unchanged) or file_of(one, failed)}
        is_pruned = pa.array([source not in kept for source in sources], pa.bool_())
        cards = cards.set_column(cards.column_names.index("is_pruned"), "is_pruned", is_pruned)
    yield cards


def _shard(cards: pa.Table, one: Round, count: int, scratch: Scratch) -> Iterator[tuple[int, Cards]]:
    shards = one.keys(cards) % np.uint64(count) if len(cards) else np.zeros(0)
    for shard in np.unique(shards).tolist():
        yield shard, scratch.spill(cards.filter(shards == shard))


def _decide(shard: tuple[int, Iterable[Cards]], together: list[Round]) -> Iterator[pa.Table]:
    cards = pa.concat_tables(piece.load() for piece in shard[1]).combine_chunks()
    for one in together:
        cards = one.run(cards)
    yield cards


def _by_batch(cards: pa.Table, scratch: Scratch) -> Iterator[tuple[str, Any]]:
    yield from (("verdicts", (batch_id, scratch.spill(own))) for batch_id, own in by_batch(cards))
    if rejections := rejections_in(cards):
        yield "rejected", rejected_table(rejections)


def _keyed(batch: Batch) -> Iterator[tuple[int, Batch]]:
    yield batch.id, batch


def _attach(joined: tuple[int, Iterable[Batch | Cards]], scratch: Scratch) -> Iterator[Batch]:
    """A batch whose documents were all replaced or pruned has no verdicts, and ends here."""
    values = list(joined[1])
    (batch,) = (value for value in values if isinstance(value, Batch))
    pieces = [value for value in values if not isinstance(value, Batch)]
    if len(pieces) > 1:
        pieces = [scratch.spill(pa.concat_tables(piece.load() for piece in pieces).sort_by("row"))]
    return (replace(batch, verdicts=piece) for piece in pieces)
