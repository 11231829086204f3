"""What `update` reads of the last result. docs/updates.md describes it.

A unit is what one batch left behind: its rows of a few tables, in files that carry its number, and its
segments. The `documents` and `set_aside` tables are the record; segments only save work.
"""

import hashlib
import re
import secrets
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from supergram.corpus.tokenizing import BATCH_TABLES
from supergram.files.systems import Files
from supergram.model.errors import DamagedResultError
from supergram.model.folder_names import GENERATIONS, TEXT_TABLES, TOKENS
from supergram.model.rejection import Rejection, well_formed
from supergram.model.schemas import SCHEMAS, STORE_SCHEMAS
from supergram.model.settings import Settings
from supergram.model.version import VERSION
from supergram.reading.sources import Source
from supergram.store.manifest import Manifest, generation_of, paths_of
from supergram.store.parquet_files import read_parquet
from supergram.store.tables import Tables

_UNIT_IN_NAME = re.compile(r"part-(\d+)-\w+\.parquet$")
# Whatever changes a batch's segments or tables. Raise the number when their code or layout changes.
_SEGMENT_LAYOUT = 3
_SHAPING = (
    "method",
    "scope",
    "language",
    "stop_words",
    "invalid_words",
    "add_stop_words",
    "add_invalid_words",
    "id_pattern",
    "all_versions",
)


@dataclass(frozen=True)
class Unit:
    """`tables` are paths by table. `segments` are rows of that table, with a `path`; none if out of date."""

    id: int
    tables: dict[str, str] = field(default_factory=dict)
    segments: list[dict[str, Any]] = field(default_factory=list)

    def rows(self, files: Files, *, with_text: bool = True) -> pa.Table:
        """Its documents, and then those set aside, with a `reason`."""
        columns = [name for name in SCHEMAS["set_aside"].names if with_text or name != "text"]
        tables = [
            read_parquet(self.tables[name], files, columns)
            for name in ("documents", "set_aside")
            if name in self.tables
        ]
        empty = SCHEMAS["set_aside"].empty_table().select(columns)
        return pa.concat_tables([empty, *tables], promote_options="default")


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


def signature(settings: Settings) -> str:
    """Segments are used again only under the signature that they were made with."""
    shaping = [VERSION, _SEGMENT_LAYOUT, *(getattr(settings, name) for name in _SHAPING)]
    return hashlib.sha256(repr(shaping).encode()).hexdigest()[:16]


def units_of(folder: str, manifest: Manifest, files: Files, settings: Settings | None) -> list[Unit]:
    """Those that hold texts, with the segments that these settings can use again."""
    units: dict[int, Unit] = {}
    for table in BATCH_TABLES:
        for path in paths_of(folder, manifest, table):
            if match := _UNIT_IN_NAME.search(path):
                number = int(match[1])
            elif table in TEXT_TABLES and len(read_parquet(path, files, ["offset"])):
                number = secrets.randbits(63)  # A user's pipeline made this chunk.
            else:
                continue
            units.setdefault(number, Unit(number)).tables[table] = path
    tokens = f"{folder}/{GENERATIONS}/{generation_of(manifest)}/{TOKENS}"
    for row in _segments(folder, manifest, files, signature(settings)) if settings else ():
        units[row["unit"]].segments.append(row | {"path": f"{tokens}/{row['file']}"})
    return [unit for unit in units.values() if unit.tables.keys() & TEXT_TABLES]


def _segments(folder: str, manifest: Manifest, files: Files, signed: str) -> list[dict[str, Any]]:
    try:
        tables = [read_parquet(path, files) for path in paths_of(folder, manifest, "segments")]
    except DamagedResultError:  # They are made again from the texts.
        return []
    return [row for table in tables for row in table.to_pylist() if row["signature"] == signed]


def file_of(source: str | None, paths: Container[str | None]) -> str | None:
    """Which of the files a source is, or lies in."""
    while source and source not in paths:
        source = source.rpartition("/")[0]
    return source or None
