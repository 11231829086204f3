"""From batches to stored segments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from supergram.corpus.segment import Segment, Size
from supergram.corpus.tokenizing import BATCH_TABLES, FOREIGN, tokenize_batch
from supergram.methods.method import Method
from supergram.model.schemas import STORE_SCHEMAS
from supergram.store.generation import Kept, of_unit
from supergram.store.manifest import totals_of
from supergram.store.parquet_files import read_parquet
from supergram.store.stored_batches import Unit, signature
from transforms import progress
from transforms.batching import StoredBatch
from transforms.remote_files import files_for
from transforms.scratch import Scratch, checksum_of, fetch


@dataclass(frozen=True)
class StoredSegment:
    path: str
    language: str
    size: Size
    checksum: int

    @classmethod
    def of(cls, segment: Segment, scratch: Scratch) -> "StoredSegment":
        path, checksum = scratch.put_checked(segment.to_table())
        return cls(path, segment.language, segment.size, checksum)

    def fetch(self) -> Segment:
        return Segment.from_table(fetch(self.path))


class Tokenize(beam.PTransform):
    """Returns the segments, and the chunks of the tables that a batch gives by itself.

    With a `store`, the segments go there and are listed in a table, so that an update can use them again.
    """

    def __init__(self, method: Method, scratch: Scratch, store: Scratch | None = None) -> None:
        super().__init__()
        self._method, self._scratch, self._store = method, scratch, store

    def expand(
        self, batches: beam.PCollection[StoredBatch]
    ) -> tuple[beam.PCollection, dict[str, beam.PCollection]]:
        tokenize = beam.FlatMap(
            _tokenize, self._method, self._store or self._scratch, signature(self._method.settings)
        )
        outputs = batches | "Scan" >> tokenize.with_outputs(*BATCH_TABLES, "segments", main="stored")
        tables = {name: outputs[name] for name in (*BATCH_TABLES, *["segments"] * bool(self._store))}
        # Samples point into segments by id, so every pass must see the same ones even after a retry.
        return outputs.stored | "Settle" >> beam.Reshuffle(), tables


def _tokenize(batch: StoredBatch, method: Method, folder: Scratch, signed: str) -> Iterator[Any]:
    assert batch.verdicts
    verdicts = batch.verdicts.get()
    unit = batch.reusable
    if unit and _are_as_stored(verdicts, batch.stored_rows(with_text=False)) and _is_sound(unit):
        number, (segments, tables) = unit.id, _kept(unit, folder)
    else:
        fresh, chunks = tokenize_batch(batch.fetch(), method.settings, with_marks=method.finds_marks)
        number, segments = batch.id, [StoredSegment.of(method.viewed(segment), folder) for segment in fresh]
        tables = {name: of_unit(chunk, number) for name, chunk in chunks.items()}
    rows = [
        {"unit": number, "file": one.path.rpartition("/")[2], "signature": signed, "language": one.language}
        | one.size._asdict()
        | {"checksum": one.checksum}
        for one in segments
    ]
    yield from segments
    yield beam.pvalue.TaggedOutput("segments", pa.Table.from_pylist(rows, STORE_SCHEMAS["segments"]))
    yield from (beam.pvalue.TaggedOutput(name, chunk) for name, chunk in tables.items())
    progress.report(progress.TOKENIZE, len(verdicts))
    progress.report(progress.SEGMENTS, sum(segment.size.words for segment in segments))


def _are_as_stored(verdicts: pa.Table, stored: pa.Table) -> bool:
    # A foreign language is found after the catalog.
    reasons = pc.if_else(pc.equal(stored["reason"], FOREIGN), None, stored["reason"])
    return verdicts["document"].equals(stored["document"]) and verdicts["reason"].equals(reasons)


def _is_sound(unit: Unit) -> bool:
    return all(checksum_of(row["path"]) == row["checksum"] for row in unit.segments)


def _kept(unit: Unit, folder: Scratch) -> tuple[list[StoredSegment], dict[str, Any]]:
    segments = [
        StoredSegment(
            folder.adopt(row["path"]),
            row["language"],
            Size(*(row[name] for name in Size._fields)),
            row["checksum"],
        )
        for row in unit.segments
    ]
    counted = ("source", "document", "offset", "words")
    totals = {
        name: totals_of(name, read_parquet(path, files_for(path), counted))
        for name, path in unit.tables.items()
    }
    return segments, {name: Kept(path, totals[name]) for name, path in unit.tables.items()}
