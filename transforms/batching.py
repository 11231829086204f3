"""From documents to stored batches."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from supergram.corpus.batches import pack, sort_out
from supergram.corpus.catalog import owners_of, with_verdicts
from supergram.corpus.parts import Part, parts_of
from supergram.model.rejection import Rejection
from supergram.model.schemas import rejected_table
from supergram.reading.document import Document
from supergram.store.moves import Moves
from supergram.store.stored_batches import Unit
from transforms import progress
from transforms.parking import Parked
from transforms.reading import Share
from transforms.remote_files import files_for
from transforms.scratch import Scratch, fetch


@dataclass(frozen=True)
class StoredBatch:
    """In a scratch file, or in the units of a result. `verdicts` are its entries, once catalogued.

    Those of the last result have `arrival` 0, and are replaced by what arrives later.
    """

    id: int
    path: str | None = None
    units: tuple[Unit, ...] = ()
    arrival: int = 1
    verdicts: Parked[pa.Table] | None = None
    moves: Moves = field(default_factory=Moves)

    @classmethod
    def of_units(cls, units: Iterable[Unit], arrival: int) -> "StoredBatch":
        return cls(secrets.randbits(63), units=tuple(units), arrival=arrival)

    def moved(self, moves: Moves) -> "StoredBatch":
        """With those of the moves that concern it."""
        sources = self.stored_rows(with_text=False)["source"].unique().to_pylist() if moves.files else ()
        return replace(self, moves=moves.of(sources))

    @property
    def reusable(self) -> Unit | None:
        """Its unit, if that has segments that serve as long as its verdicts are the same."""
        is_as_stored = len(self.units) == 1 and not self.moves.files
        return self.units[0] if is_as_stored and self.units[0].segments else None

    def stored_rows(self, *, with_text: bool) -> pa.Table:
        return pa.concat_tables(
            unit.rows(files_for(next(iter(unit.tables.values()))), with_text=with_text) for unit in self.units
        )

    def as_read(self, *, with_text: bool = True) -> pa.Table:
        """With the columns of `Part`, and a `reason` if it was stored."""
        if self.path:
            return fetch(self.path)
        rows = self.moves.relabel(self.stored_rows(with_text=with_text))
        owners = pc.if_else(rows["whole"], 0, owners_of(rows["document"]) + self.arrival)
        kept = rows.drop_columns(["document", "id", "whole", "words"])
        return kept.append_column("document", rows["id"]).append_column("owner", owners)

    def fetch(self) -> pa.Table:
        assert self.verdicts
        return with_verdicts(self.as_read(), self.verdicts.get())


Input = str | Document | Rejection | Share | StoredBatch


class BatchDocuments(beam.PTransform):
    """Packs documents into batches. Returns them, and the chunks of the `rejected` table.

    An element may also be a Share of files, which are read straight into batches so that no file is ever
    held whole, or a batch that is stored already.
    """

    def __init__(self, batch_size: int, scratch: Scratch) -> None:
        super().__init__()
        self._size, self._scratch = batch_size, scratch

    def expand(self, documents: beam.PCollection[Input]) -> tuple[beam.PCollection, beam.PCollection]:
        size = self._size
        gather = beam.BatchElements(size, size, element_size_fn=lambda item: _size_of(item) or size)
        store = beam.FlatMap(_store, size, self._scratch).with_outputs("rejected", main="batches")
        stored = documents | "Gather" >> gather | "Pack" >> store
        return stored.batches, stored.rejected


def _size_of(item: Input) -> int | None:
    """None for files, whose size as text is not known."""
    if isinstance(item, Document):
        return len(item.text) + 1
    return len(item) + 1 if isinstance(item, str | Rejection) else None


def parts_in(items: Iterable[Input]) -> Iterator[Part | Rejection]:
    for item in items:
        if isinstance(item, Rejection):
            yield item
        elif not isinstance(item, StoredBatch):
            yield from item.read(parts_of) if isinstance(item, Share) else parts_of(item)


def _store(items: list[Input], batch_size: int, scratch: Scratch) -> Iterator[Any]:
    yield from (item for item in items if isinstance(item, StoredBatch))
    rejections: list[Rejection] = []
    for batch in pack(sort_out(parts_in(items), rejections), batch_size):
        yield StoredBatch(secrets.randbits(63), scratch.put(batch))
        progress.report(progress.READ, len(batch))
    if rejections:
        yield beam.pvalue.TaggedOutput("rejected", rejected_table(rejections))
