"""From paths to documents."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import apache_beam as beam

from supergram.reading.corpus import whole
from supergram.reading.document import Document, Rejection
from supergram.reading.reader import read_source
from supergram.reading.sources import Source, find_sources
from transforms.files import files_for

_SHARE_BYTES = 1 << 20
_BYTES_PER_FILE = 2000  # What opening a file costs, as text.

T = TypeVar("T")


@dataclass(frozen=True)
class Share:
    """The files that one worker reads in one go."""

    sources: list[Source]

    def read(self, consume: Callable[[Document], Iterable[T]]) -> Iterator[T | Rejection]:
        for source in self.sources:
            yield from read_source(source, files_for(source.path), consume)


class ReadDocuments(beam.PTransform):
    """The Documents in files, folders and globs, with a Rejection for each that cannot be read."""

    def __init__(self, *inputs: str) -> None:
        super().__init__()
        self._shares = shares_of(find_sources(map(str, inputs), files_for))

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Document | Rejection]:
        return (
            pipeline
            | "List" >> beam.Create(self._shares)
            | "Read" >> beam.FlatMap(lambda share: share.read(whole))
        )


def shares_of(sources: Iterable[Source]) -> list[Share]:
    """Small files travel together, and the largest go first, so that workers finish together."""
    shares: list[list[Source]] = []
    size = _SHARE_BYTES
    for source in sorted(sources, key=lambda source: -source.size):
        if size >= _SHARE_BYTES:
            shares.append([])
            size = 0
        shares[-1].append(source)
        size += source.size + _BYTES_PER_FILE
    return list(map(Share, shares))
