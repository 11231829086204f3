"""From paths to documents."""

from collections.abc import Iterable, Sequence
from typing import Any

import apache_beam as beam

from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.document import Document
from supergram.reading.file_groups import FileGroup, file_groups
from supergram.reading.local_corpus import whole
from supergram.reading.sources import Source, find_sources
from supergram.reading.splitting import is_splittable, split
from transforms.remote_files import files_for


class ListFiles(beam.PTransform):
    """The given files in groups, with each large collection split into several, and any other inputs."""

    def __init__(self, sources: Iterable[Source], fields: Fields, others: Sequence[object] = ()) -> None:
        super().__init__()
        self._groups, self._others = file_groups(sources, fields), others

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[FileGroup]:
        groups = pipeline | beam.Create([*self._groups, *self._others]).with_output_types(Any)
        if any(is_splittable(group.sources[0]) for group in self._groups):
            groups = groups | "Split" >> beam.FlatMap(_split) | "Spread" >> beam.Reshuffle()
        return groups


class ReadDocuments(beam.PTransform):
    """The Documents in files, folders and globs, with a Rejection for each that cannot be read."""

    def __init__(self, *inputs: str, text_field: str | None = None, id_field: str | None = None) -> None:
        super().__init__()
        self._list = ListFiles(find_sources(inputs, files_for), Fields.checked(text_field, id_field))

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Document | Rejection]:
        return pipeline | self._list | "Read" >> beam.FlatMap(lambda group: group.read(files_for, whole))


def _split(group: object) -> list[object]:
    """A file that can be split has a group to itself."""
    if not isinstance(group, FileGroup) or not is_splittable(first := group.sources[0]):
        return [group]
    return [FileGroup([source], group.fields) for source in split(first, files_for(first.path))]
