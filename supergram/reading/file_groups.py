"""Cuts the reading of many files into pieces of work."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from supergram.files.systems import Files
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.document import Document
from supergram.reading.reader import read_source
from supergram.reading.sources import Source
from supergram.reading.splitting import is_splittable

_GROUP_BYTES = 1 << 20
_BYTES_PER_FILE = 2000  # What opening a file costs, as text.

T = TypeVar("T")


@dataclass(frozen=True)
class FileGroup:
    """The files that one worker reads in one go."""

    sources: list[Source]
    fields: Fields

    def read(
        self, files_for: Callable[[str], Files], consume: Callable[[Document], Iterable[T]]
    ) -> Iterator[T | Rejection]:
        for source in self.sources:
            yield from read_source(source, files_for(source.path), self.fields, consume)


def file_groups(sources: Iterable[Source], fields: Fields) -> list[FileGroup]:
    """Small files travel together, and the largest go first, so that workers finish together."""
    groups: list[list[Source]] = []
    size = _GROUP_BYTES
    for source in sorted(sources, key=lambda source: -source.size):
        if size >= _GROUP_BYTES:
            groups.append([])
            size = 0
        groups[-1].append(source)
        size += _GROUP_BYTES if is_splittable(source) else source.size + _BYTES_PER_FILE
    return [FileGroup(sources, fields) for sources in groups]
