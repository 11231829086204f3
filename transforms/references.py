"""From the reference corpora of the settings to stored segments."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam

from supergram.corpus.batches import pack, sort_out
from supergram.corpus.tokenizing import tokenize_reference
from supergram.model.rejection import Rejection
from supergram.model.schemas import rejected_table
from supergram.model.settings import Settings
from supergram.store.references import sources_of
from transforms.batching import Input, parts_in
from transforms.reading import shares_of
from transforms.remote_files import files_for
from transforms.scratch import Scratch, fetch
from transforms.tokenizing import StoredSegment


class ReadReferences(beam.PTransform):
    """Returns the segments, and the chunks of `rejected`. One branch serves any number of references."""

    def __init__(self, settings: Settings, scratch: Scratch) -> None:
        super().__init__()
        self._settings, self._scratch = settings, scratch
        self._work: list[tuple[int, list[Input]]] = []
        for number, reference in enumerate(settings.reference, 1):
            self._work += [
                (number, [share]) for share in shares_of(*sources_of(reference, files_for, settings.fields))
            ]
            self._work.append((number, list(reference.texts)))

    def expand(self, pipeline: beam.Pipeline) -> tuple[beam.PCollection, beam.PCollection]:
        store = beam.FlatMap(_store, self._settings, self._scratch).with_outputs("rejected", main="batches")
        stored = pipeline | "List" >> beam.Create(self._work) | "Pack" >> store
        segments = (
            stored.batches
            | "Spread" >> beam.Reshuffle()
            | "Tokenize" >> beam.FlatMap(_tokenize, self._settings, self._scratch)
        )
        return segments, stored.rejected


def _store(work: tuple[int, list[Input]], settings: Settings, scratch: Scratch) -> Iterator[Any]:
    number, items = work
    rejections: list[Rejection] = []
    for batch in pack(sort_out(parts_in(items), rejections), settings.batch_size):
        yield number, scratch.put(batch)
    yield beam.pvalue.TaggedOutput("rejected", rejected_table(rejections))


def _tokenize(stored: tuple[int, str], settings: Settings, scratch: Scratch) -> Iterator[StoredSegment]:
    number, path = stored
    return (
        StoredSegment.of(segment, scratch) for segment in tokenize_reference(fetch(path), settings, number)
    )
