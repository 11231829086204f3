"""A generation: the files of one run, written out of sight and never changed once sealed."""

import json
import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa

from supergram.files.systems import Files, is_remote
from supergram.model.errors import SupergramError
from supergram.model.folder_names import GENERATIONS, MANIFEST, UNFINISHED
from supergram.model.schemas import SCHEMAS, STORE_SCHEMAS
from supergram.model.settings import Settings
from supergram.store.manifest import Manifest, describe_run, read_manifest, totals_of
from supergram.store.parquet_files import as_parquet, read_parquet


class Receipt(NamedTuple):
    """One Parquet file that was written."""

    table: str
    file: str
    totals: Counter[str]


@dataclass(frozen=True)
class Kept:
    """A file of the last generation that serves this one as it is."""

    path: str
    totals: Counter[str]


def _new_name() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(4)}"


@dataclass(frozen=True)
class Generation:
    out: str
    files: Files
    name: str = field(default_factory=_new_name)

    @property
    def relative_path(self) -> str:
        return f"{GENERATIONS}/{self.name}"

    @property
    def path(self) -> str:
        return f"{self.out}/{self.relative_path}"

    def began_after(self, name: str) -> bool:
        """Whether this one is from a later second than the generation, or scratch folder, of that name."""
        return self.name.partition("-")[0] > name.partition("-")[0]

    def begin(self, scratch: str = "") -> None:
        """Mark it as unfinished, so that after a kill it is removed, and its `scratch` folder too."""
        with self.files.create(self.path + UNFINISHED) as marker:
            marker.write(os.fsencode(scratch) + b"\n")

    def finish(self, manifest: Manifest) -> None:
        """From now on it is removed only by a generation that descends from it."""
        self.write_manifest(manifest)
        if not is_remote(self.path):
            self._flush()
        self.files.remove(self.path + UNFINISHED)

    def discard(self, files_for: Callable[[str], Files] | None = None) -> None:
        """With `files_for`, its scratch folder goes too."""
        if files_for:
            with suppress(OSError, SupergramError), self.files.open(self.path + UNFINISHED) as marker:
                if (scratch := os.fsdecode(marker.read()).removesuffix("\n")).endswith(f"-{self.name}"):
                    files_for(scratch).remove(scratch)
        with suppress(OSError):  # The disk may be full.
            self.begin()
        self.files.remove(self.path)
        self.files.remove(self.path + UNFINISHED)

    def require_wanted(self) -> None:
        """A worker may write on after its run was given up. With no mark, that would pass for a result."""
        if not self.files.exists(self.path + UNFINISHED) and not self.files.exists(f"{self.path}/{MANIFEST}"):
            self.files.remove(self.path)
            raise SupergramError(f"{self.out}: this run was given up, or another has taken its place.")

    def is_whole(self) -> bool:
        """Whether it was sealed, and still has every file that it was sealed with."""
        present = {file.path.replace("\\", "/").rpartition("/")[2] for file in self.files.walk(self.path)}
        if not self.files.exists(f"{self.path}/{MANIFEST}"):
            return False
        tables = read_manifest(self.path, self.files)["tables"].values()
        return all(present.issuperset(table["files"]) for table in tables)

    def write(self, table: str, chunk: "pa.Table | Kept") -> Receipt:
        """Safe to repeat: each call has a file of its own, and `seal` drops those without a receipt."""
        if isinstance(chunk, Kept):
            file = chunk.path.rpartition("/")[2]
            self.files.link(chunk.path, f"{self.path}/{table}/{file}")
            return Receipt(table, file, chunk.totals)
        batch = (chunk.schema.metadata or {}).get(b"batch", b"").decode()
        file = f"part-{batch and f'{batch}-'}{secrets.token_hex(8)}.parquet"
        with self.files.create(f"{self.path}/{table}/{file}") as stream:
            stream.write(as_parquet(chunk))
        return Receipt(table, file, totals_of(table, chunk))

    def seal(self, receipts: Iterable[Receipt], settings: Settings) -> Manifest:
        """Give every table at least one file, drop those of retried work, and write the manifest."""
        schemas = SCHEMAS | STORE_SCHEMAS
        written: dict[str, list[str]] = {table: [] for table in schemas}
        totals = Counter[str]()
        for receipt in receipts:
            written[receipt.table].append(receipt.file)
            totals.update(receipt.totals)
        for table, names in written.items():
            if not names:
                names.append(self.write(table, schemas[table].empty_table()).file)
            self._keep_only(table, set(names))
        lists = pa.concat_tables(
            read_parquet(f"{self.path}/lists/{file}", self.files) for file in written["lists"]
        )
        tables = {
            table: {"path": f"{self.relative_path}/{table}", "files": sorted(names)}
            for table, names in written.items()
        }
        return self.write_manifest(describe_run(settings, totals, lists) | {"run": 0, "tables": tables})

    def add(self, manifest: Manifest, table: str, chunk: pa.Table) -> None:
        """Add to a table that was sealed. `write_manifest` must follow."""
        if len(chunk):
            manifest["tables"][table]["files"].append(self.write(table, chunk).file)
            if table in manifest["totals"]:
                manifest["totals"][table] += len(chunk)

    def write_manifest(self, manifest: Manifest) -> Manifest:
        with self.files.create(f"{self.path}/{MANIFEST}") as stream:
            stream.write(json.dumps(manifest, indent=2).encode() + b"\n")
        return manifest

    def _flush(self) -> None:
        """The old generation is about to go, so this one must survive a power cut."""
        for path, *_ in self.files.walk(self.path):
            if os.stat(path).st_nlink == 1:  # What is shared with the last generation is on the disk already.
                with open(path, "r+b") as file:
                    os.fsync(file.fileno())

    def _keep_only(self, table: str, names: set[str]) -> None:
        for path, *_ in list(self.files.walk(f"{self.path}/{table}")):
            if path.replace("\\", "/").rpartition("/")[2] not in names:
                self.files.remove(path)
