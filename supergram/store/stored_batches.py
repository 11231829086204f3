"""The batches of the last result, as an update takes them up again. docs/updates.md describes the store.

A batch leaves its rows of a few tables, in files that carry its number, and its segments. The `documents`
and `set_aside` tables are the record; segments only save work.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from supergram.corpus.catalog import owners_of
from supergram.corpus.segment import Size
from supergram.corpus.tokenizing import BATCH_TABLES, FOREIGN
from supergram.files.systems import Files
from supergram.model.errors import DamagedResultError
from supergram.model.folder_names import GENERATIONS, TEXT_TABLES, TOKENS
from supergram.model.schemas import SCHEMAS
from supergram.model.settings import Settings
from supergram.plan.batching import Batch, StoredSegment, Tokenized
from supergram.plan.job import Job
from supergram.plan.kept_totals import TOTALS_UNIT
from supergram.plan.scratch_folder import SegmentFile, SummedFile
from supergram.plan.segmenting import signature
from supergram.store.generation import Kept
from supergram.store.manifest import Manifest, generation_of, paths_of, totals_of
from supergram.store.moves import Moves
from supergram.store.parquet_files import read_parquet

_NUMBER_IN_NAME = re.compile(r"part-(\d+)-\w+\.parquet$")
# Small batches are joined once there are this many, or each update would have more segments to scan.
_SMALL_WORDS, _MOST_SMALL = 20_000, 8


@dataclass(frozen=True)
class StoredBatch(Batch):
    """`paths` are its files, each after its table. It has `segments` only if they may serve again."""

    paths: tuple[tuple[str, str], ...]
    files_for: Callable[[str], Files]
    segments: tuple[StoredSegment, ...] = ()
    moves: Moves = field(default_factory=Moves)
    lean: str = ""  # the corpus's language when its segments were made

    def rows(self, *, with_text: bool = True) -> pa.Table:
        rows = self.moves.relabel(self._stored_rows(with_text=with_text))
        owners = pc.if_else(rows["whole"], 0, owners_of(rows["document"]) + self.arrival)
        kept = rows.drop_columns(["document", "id", "whole", "words"])
        return kept.append_column("document", rows["id"]).append_column("owner", owners)

    def moved(self, moves: Moves) -> "StoredBatch":
        """With those of the moves that concern it. Its files must then be written anew."""
        own = moves.of(
            self._stored_rows(with_text=False)["source"].unique().to_pylist() if moves.files else ()
        )
        return replace(self, moves=own, segments=()) if own.files else self

    def as_tokenized_before(self, job: Job, lean: str) -> Tokenized | None:
        files = [one.segment for one in self.segments if isinstance(one.segment, SegmentFile)]
        if not (
            files
            and job.kept_segments
            and lean == self.lean
            and self._has_verdicts_as_stored()
            and all(map(SegmentFile.is_sound, files))
        ):
            return None
        segments = [
            replace(one, segment=job.kept_segments.link(file))
            for one, file in zip(self.segments, files, strict=True)
        ]
        counted = ("source", "document", "offset", "words")
        tables = {
            name: Kept(path, totals_of(name, read_parquet(path, self.files_for(path), counted)))
            for name, path in self.paths
        }
        return Tokenized(self.id, segments, tables)

    @property
    def is_small(self) -> bool:
        if not 0 < sum(segment.size.words for segment in self.segments) < _SMALL_WORDS:
            return False
        return pc.all(self._stored_rows(with_text=False)["whole"]).as_py()

    def _stored_rows(self, *, with_text: bool) -> pa.Table:
        columns = [
            name for name in SCHEMAS["set_aside"].names if with_text or name not in ("text", "structure")
        ]
        tables = (
            read_parquet(path, self.files_for(path), columns)
            for name, path in self.paths
            if name in TEXT_TABLES
        )
        return pa.concat_tables(
            [SCHEMAS["set_aside"].empty_table().select(columns), *tables], promote_options="default"
        )

    def _has_verdicts_as_stored(self) -> bool:
        assert self.verdicts
        verdicts, stored = self.verdicts.load(), self._stored_rows(with_text=False)
        # A foreign language is found after the catalog.
        reasons = pc.if_else(pc.equal(stored["reason"], FOREIGN), None, stored["reason"])
        return verdicts["document"].equals(stored["document"]) and verdicts["reason"].equals(reasons)


def stored_batches(
    folder: str,
    manifest: Manifest,
    files_for: Callable[[str], Files],
    arrival: int,
    settings: Settings | None = None,
) -> list[StoredBatch]:
    """Those that hold texts. With `settings`, each has the segments that those can use again."""
    files, paths = files_for(folder), defaultdict(list)
    for table in BATCH_TABLES:
        for path in paths_of(folder, manifest, table):
            if match := _NUMBER_IN_NAME.search(path):
                paths[int(match[1])].append((table, path))
            elif table in TEXT_TABLES and len(read_parquet(path, files, ["offset"])):
                paths[secrets.randbits(63)].append((table, path))  # A user's pipeline made this chunk.
    lean = ""
    segments, tokens = defaultdict(list), _tokens_folder(folder, manifest)
    for row in _listed_segments(folder, manifest, files, signature(settings)) if settings else ():
        if row["unit"] == TOTALS_UNIT:
            continue
        lean = row["signature"].partition(" ")[2]
        file = SegmentFile(f"{tokens}/{row['file']}", files_for, row["checksum"])
        segments[row["unit"]].append(StoredSegment(file, row["language"], Size(*map(row.get, Size._fields))))
    return [
        StoredBatch(tuple(own), files_for, tuple(segments[number]), lean=lean, id=number, arrival=arrival)
        for number, own in paths.items()
        if own[0][0] in TEXT_TABLES
    ]


def stored_totals(
    folder: str, manifest: Manifest, files_for: Callable[[str], Files], settings: Settings
) -> tuple[tuple[str, SummedFile], ...]:
    """Each after its language."""
    tokens = _tokens_folder(folder, manifest)
    return tuple(
        (row["language"], SummedFile(f"{tokens}/{row['file']}", files_for, row["checksum"]))
        for row in _listed_segments(folder, manifest, files_for(folder), signature(settings))
        if row["unit"] == TOTALS_UNIT
    )


def with_small_ones_joined(batches: list[StoredBatch]) -> Iterator[StoredBatch]:
    small = [batch for batch in batches if batch.is_small]
    joined = {batch.id for batch in small} if len(small) > _MOST_SMALL else set()
    yield from (batch for batch in batches if batch.id not in joined)
    for at in range(0, len(joined), 2 * _MOST_SMALL):
        paths = chain.from_iterable(batch.paths for batch in small[at : at + 2 * _MOST_SMALL])
        yield StoredBatch(tuple(paths), small[at].files_for, arrival=small[at].arrival)


def _tokens_folder(folder: str, manifest: Manifest) -> str:
    return f"{folder}/{GENERATIONS}/{generation_of(manifest)}/{TOKENS}"


def _listed_segments(folder: str, manifest: Manifest, files: Files, signed: str) -> list[Any]:
    try:
        tables = [read_parquet(path, files) for path in paths_of(folder, manifest, "segments")]
    except DamagedResultError:  # They are made again from the texts.
        return []
    return [row for table in tables for row in table.to_pylist() if row["signature"].startswith(signed)]
