"""From batches to stored segments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import apache_beam as beam

from supergram.corpus.batches import tokenize_batch
from supergram.settings import Settings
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
    """Returns the segments, and the chunks of the `documents` table."""

    def __init__(self, settings: Settings, scratch: Scratch) -> None:
        super().__init__()
        self._settings, self._scratch = settings, scratch

    def expand(self, batches: beam.PCollection[StoredBatch]) -> tuple[beam.PCollection, beam.PCollection]:
        tokenize = beam.FlatMap(_tokenize, self._settings, self._scratch)
        outputs = batches | "Scan" >> tokenize.with_outputs("documents", main="segments")
        # Samples point into segments by id, so every pass must see the same ones even after a retry.
        return outputs.segments | "Settle" >> beam.Reshuffle(), outputs.documents


def _tokenize(stored: StoredBatch, settings: Settings, scratch: Scratch) -> Iterator[Any]:
    segments, documents = tokenize_batch(stored.fetch(), settings)
    yield from (StoredSegment.of(segment, scratch) for segment in segments)
    yield beam.pvalue.TaggedOutput("documents", documents)
    progress.report(progress.TOKENIZE, len(documents))
    progress.report(progress.SEGMENTS, sum(segment.size.words for segment in segments))
