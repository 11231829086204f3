"""From documents to stored batches with unique names."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa

from supergram.corpus.batches import owner_of, pack, sort_out
from supergram.corpus.names import Entries, Suffix, entries_of, rename, suffixes
from supergram.corpus.parts import Part, parts_of
from supergram.reading.document import Document, Rejection
from supergram.results.tables import rejected_table
from supergram.settings import Settings
from transforms import progress
from transforms.reading import Share
from transforms.scratch import Scratch, fetch

_NAME_SHARDS = 32

Input = str | Document | Rejection | Share


@dataclass(frozen=True)
class StoredBatch:
    id: int
    path: str
    owner: int
    suffixes: tuple[Suffix, ...] = ()

    def fetch(self) -> pa.Table:
        return rename(fetch(self.path), list(self.suffixes))


class BatchDocuments(beam.PTransform):
    """Packs documents into batches. Returns them, and the chunks of the `rejected` table.

    An element may also be a Share of files. Those are read straight into batches, so that no file
    is ever held whole.
    """

    def __init__(self, settings: Settings, scratch: Scratch) -> None:
        super().__init__()
        self._settings, self._scratch = settings, scratch

    def expand(self, documents: beam.PCollection[Input]) -> tuple[beam.PCollection, beam.PCollection]:
        size = self._settings.batch_size
        stored = (
            documents
            | "Gather" >> beam.BatchElements(size, size, element_size_fn=lambda item: _size_of(item) or size)
            | "Pack"
            >> beam.FlatMap(_store, size, self._scratch).with_outputs("names", "rejected", main="batches")
        )
        added = (
            stored.names | "GroupNames" >> beam.GroupByKey() | "Disambiguate" >> beam.FlatMapTuple(_suffixes)
        )
        batches = (
            (stored.batches, added) | "Join" >> beam.CoGroupByKey() | "Rename" >> beam.MapTuple(_renamed)
        )
        return batches, stored.rejected


def _size_of(item: Input) -> int | None:
    """None for files, whose size as text is not known."""
    if isinstance(item, Document):
        return len(item.text) + 1
    return len(item) + 1 if isinstance(item, str | Rejection) else None


def parts_in(items: Iterable[Input]) -> Iterator[Part | Rejection]:
    for item in items:
        if isinstance(item, Rejection):
            yield item
        else:
            yield from item.read(parts_of) if isinstance(item, Share) else parts_of(item)


def _store(items: list[Input], batch_size: int, scratch: Scratch) -> Iterator[Any]:
    rejections: list[Rejection] = []
    for batch in pack(sort_out(parts_in(items), rejections), batch_size):
        stored = StoredBatch(secrets.randbits(63), scratch.put(batch), owner_of(batch))
        yield stored.id, stored
        entries = entries_of(batch, stored.id)
        shards = entries["name"] % _NAME_SHARDS
        for shard in set(shards.tolist()):
            yield beam.pvalue.TaggedOutput("names", (shard, entries[shards == shard]))
        progress.report(progress.READ, len(batch))
    if rejections:
        yield beam.pvalue.TaggedOutput("rejected", rejected_table(rejections))


def _suffixes(_shard: int, entries: Iterable[Entries]) -> Iterable[tuple[int, list[Suffix]]]:
    by_batch: dict[int, list[Suffix]] = {}
    for batch, suffix in suffixes(np.concatenate(list(entries))):
        by_batch.setdefault(batch, []).append(suffix)
    return by_batch.items()


def _renamed(_id: int, joined: tuple[Iterable[StoredBatch], Iterable[list[Suffix]]]) -> StoredBatch:
    (batch,), added = joined
    return replace(batch, suffixes=tuple(suffix for some in added for suffix in some))
