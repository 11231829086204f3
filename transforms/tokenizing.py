"""From batches to stored segments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import apache_beam as beam

from supergram.corpus.segments import BATCH_TABLES, tokenize_batch
from supergram.methods.method import Method
from supergram.tokens.segment import Segment, Size
from transforms import progress
from transforms.batching import StoredBatch
from transforms.scratch import Scratch, fetch


@dataclass(frozen=True)
class StoredSegment:
    path: str
    language: str
    size: Size

    @classmethod
    def of(cls, segment: Segment, scratch: Scratch) -> "StoredSegment":
        return cls(scratch.put(segment.to_table()), segment.language, segment.size)

    def fetch(self) -> Segment:
        return Segment.from_table(fetch(self.path))


class Tokenize(beam.PTransform):
    """Returns the segments, and the chunks of the tables that a batch gives by itself."""

    def __init__(self, method: Method, scratch: Scratch) -> None:
        super().__init__()
        self._method, self._scratch = method, scratch

    def expand(
        self, batches: beam.PCollection[StoredBatch]
    ) -> tuple[beam.PCollection, dict[str, beam.PCollection]]:
        tokenize = beam.FlatMap(_tokenize, self._method, self._scratch)
        outputs = batches | "Scan" >> tokenize.with_outputs(*BATCH_TABLES, main="segments")
        # Samples point into segments by id, so every pass must see the same ones even after a retry.
        return outputs.segments | "Settle" >> beam.Reshuffle(), {name: outputs[name] for name in BATCH_TABLES}


def _tokenize(stored: StoredBatch, method: Method, scratch: Scratch) -> Iterator[Any]:
    batch = stored.fetch()
    segments, tables = tokenize_batch(batch, method.settings, with_marks=method.finds_marks)
    yield from (StoredSegment.of(method.viewed(segment), scratch) for segment in segments)
    yield from (beam.pvalue.TaggedOutput(name, chunk) for name, chunk in tables.items())
    progress.report(progress.TOKENIZE, len(batch))
    progress.report(progress.SEGMENTS, sum(segment.size.words for segment in segments))
