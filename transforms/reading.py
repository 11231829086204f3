"""From paths to documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import apache_beam as beam

from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.document import Document
from supergram.reading.local_corpus import whole
from supergram.reading.reader import read_source
from supergram.reading.sources import Source, find_sources
from supergram.reading.splitting import is_splittable, split
from transforms.remote_files import files_for

_SHARE_BYTES = 1 << 20
_BYTES_PER_FILE = 2000  # What opening a file costs, as text.

T = TypeVar("T")


@dataclass(frozen=True)
class Share:
    """The files that one worker reads in one go."""

    sources: list[Source]
    fields: Fields

    def read(self, consume: Callable[[Document], Iterable[T]]) -> Iterator[T | Rejection]:
        for source in self.sources:
            yield from read_source(source, files_for(source.path), self.fields, consume)


class ListFiles(beam.PTransform):
    """The Shares of the given files, with each large collection split into several, and any other inputs."""

    def __init__(self, sources: Iterable[Source], fields: Fields, others: Sequence[object] = ()) -> None:
        super().__init__()
        self._shares, self._others = shares_of(sources, fields), others

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Share]:
        shares = pipeline | beam.Create([*self._shares, *self._others]).with_output_types(Any)
        if any(is_splittable(share.sources[0]) for share in self._shares):
            shares = shares | "Split" >> beam.FlatMap(_split) | "Spread" >> beam.Reshuffle()
        return shares


class ReadDocuments(beam.PTransform):
    """The Documents in files, folders and globs, with a Rejection for each that cannot be read."""

    def __init__(self, *inputs: str, text_field: str | None = None, id_field: str | None = None) -> None:
        super().__init__()
        self._list = ListFiles(find_sources(inputs, files_for), Fields.checked(text_field, id_field))

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Document | Rejection]:
        return pipeline | self._list | "Read" >> beam.FlatMap(lambda share: share.read(whole))


def _split(share: object) -> list[object]:
    """A file that can be split has a share to itself."""
    if not isinstance(share, Share) or not is_splittable(first := share.sources[0]):
        return [share]
    return [Share([source], share.fields) for source in split(first, files_for(first.path))]


def shares_of(sources: Iterable[Source], fields: Fields) -> list[Share]:
    """Small files travel together, and the largest go first, so that workers finish together."""
    shares: list[list[Source]] = []
    size = _SHARE_BYTES
    for source in sorted(sources, key=lambda source: -source.size):
        if size >= _SHARE_BYTES:
            shares.append([])
            size = 0
        shares[-1].append(source)
        size += _SHARE_BYTES if is_splittable(source) else source.size + _BYTES_PER_FILE
    return [Share(sources, fields) for sources in shares]
