"""The `files` table: what a result has read."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from supergram.model.rejection import Rejection, well_formed
from supergram.model.schemas import STORE_SCHEMAS
from supergram.reading.sources import Source, file_of
from supergram.store.tables import Tables


class KnownFile(NamedTuple):
    """A file that was read. It `has_leftovers` if documents that it once held may still be counted."""

    path: str
    name: str
    stamp: str
    has_leftovers: bool = False

    @classmethod
    def of(cls, source: Source, has_leftovers: bool = False) -> "KnownFile":
        return cls(well_formed(source.path), well_formed(source.name), source.stamp, has_leftovers)


def known_files(result: Tables) -> dict[str, KnownFile]:
    return {row["path"]: KnownFile(**row) for chunk in result.chunks("files") for row in chunk.to_pylist()}


def files_table(known: Iterable[KnownFile], rejected: pa.Table) -> pa.Table:
    """A file that a passing fault kept from being read gets no stamp, so that it is read again."""
    files = {file.path: file for file in known}
    for row in rejected.to_pylist():
        if Rejection(**row).may_pass and (path := file_of(row["source"], files)):
            files[path] = files[path]._replace(stamp="")
    return pa.Table.from_pylist([file._asdict() for file in files.values()], STORE_SCHEMAS["files"])
