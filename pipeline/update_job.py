"""The update job: the last result and what is new, into the next result."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.batch_job import fill_generation
from supergram.corpus.segments import FOREIGN
from supergram.errors import SupergramError
from supergram.reading.document import Rejection, well_formed
from supergram.reading.sources import Source
from supergram.results.changes import Difference
from supergram.results.folder import ResultFolder, check_rejections
from supergram.results.generation import Generation, Kept
from supergram.results.layout import MANIFEST, WINDOWS
from supergram.results.manifest import Manifest, paths_of, read_manifest
from supergram.results.result import Result, load, open_result
from supergram.results.store import (
    KnownFile,
    Unit,
    file_of,
    files_table,
    read_store_table,
    units_of,
)
from supergram.results.tables import SCHEMAS
from supergram.settings import Settings
from transforms.batching import StoredBatch
from transforms.cataloguing import Pruning

_MOST_PRUNED = 0.2
# Small units are joined once there are this many, or each update would have more segments to scan.
_SMALL_WORDS, _MOST_SMALL = 20_000, 8


@dataclass(frozen=True)
class Request:
    sources: Sequence[Source]
    options: dict[str, Any]
    prune: bool = False
    force: bool = False
    fold_windows: bool = False


class _NothingNewError(Exception):
    """Leaves the block that would commit."""


def run_update_job(
    new_pipeline: Callable[[], beam.Pipeline],
    folder: ResultFolder,
    request: Request,
    before_commit: Callable[[Generation, Settings, Difference], None] = lambda *_: None,
) -> Difference | None:
    """None if there was nothing new, and then nothing was changed."""
    try:
        with folder.writing() as generation:
            update = _Update(folder, request)
            difference = update.fill(new_pipeline, generation)
            before_commit(generation, update.settings, difference)
    except _NothingNewError:
        return None
    return difference


class _Update:
    def __init__(self, folder: ResultFolder, request: Request) -> None:
        self._folder, self._request = folder, request
        self._old = load(folder.path, folder.files) if folder.has_result() else None
        self.settings = folder.settings_with(request.options)
        self._known: dict[str, KnownFile] = {}
        if self._old:
            rows = read_store_table(folder.path, self._old.run, "files", folder.files).to_pylist()
            self._known = {row["path"]: KnownFile(**row) for row in rows}
        self._present = {well_formed(source.path): source for source in request.sources}
        self._to_read = {
            path: self._named_as_before(path, source)
            for path, source in self._present.items()
            if self._needs_reading(path, source)
        }
        self._windows = dict(self._unfolded_windows()) if request.fold_windows else {}

    def _needs_reading(self, path: str, source: Source) -> bool:
        known = self._known.get(path)
        return not known or known.stamp != source.stamp or (self._request.prune and known.has_leftovers)

    def _named_as_before(self, path: str, source: Source) -> Source:
        """Reached through another INPUT, a file is still the same document."""
        return source._replace(name=self._known[path].name) if path in self._known else source

    def _unfolded_windows(self) -> Iterator[tuple[str, Manifest]]:
        """What a streaming job wrote since the last update, oldest first."""
        files, windows = self._folder.files, f"{self._folder.path}/{WINDOWS}"
        for manifest_file in sorted(files.match(f"{windows}/*/{MANIFEST}")):
            path = manifest_file.path.rpartition("/")[0]
            manifest = read_manifest(path, files)
            if not manifest.get("folded") and (
                path not in self._known or self._known[path].stamp != _stamp(manifest)
            ):
                yield path, manifest

    def fill(self, new_pipeline: Callable[[], beam.Pipeline], generation: Generation) -> Difference:
        old, prune = self._old, self._request.prune
        is_rescored = not old or old.run["settings"] != self.settings.to_json()
        has_gone = prune and any(
            path not in self._present for path in self._known if not self._is_window(path)
        )
        if not (self._to_read or self._windows or (old and (is_rescored or has_gone))):
            raise _NothingNewError
        written = [generation.write("files", files_table(self._registry()))]
        if old and old.run["totals"]["changes"]:
            kept = paths_of(self._folder.path, old.run, "changes")
            totals = [Counter(changes=old.run["totals"]["changes"]), *(Counter[str]() for _ in kept)]
            written += [generation.write("changes", Kept(*pair)) for pair in zip(kept, totals, strict=False)]
        pruning = (
            Pruning(frozenset(self._present.keys() - self._to_read.keys()), frozenset(self._to_read))
            if prune
            else None
        )
        others: list[StoredBatch | Rejection] = [*self._stored_batches(), *self._old_rejections()]
        fill_generation(
            new_pipeline(),
            generation,
            self.settings,
            list(self._to_read.values()),
            others=others,
            written=written,
            pruning=pruning,
        )
        manifest = read_manifest(generation.path, generation.files)
        difference = Difference(old, open_result(generation.out, manifest, generation.files))
        if old:
            self._check(generation, difference)
            if not (is_rescored or has_gone or self._windows or _differ(old, difference.new)):
                raise _NothingNewError
            manifest["run"] = old.run["run"] + 1
            generation.add(manifest, "changes", difference.changes(manifest["run"], datetime.now(UTC)))
            generation.write_manifest(manifest)
        return difference

    def _is_window(self, path: str) -> bool:
        return path.startswith(f"{self._folder.path}/{WINDOWS}/")

    def _registry(self) -> Iterator[KnownFile]:
        prune = self._request.prune
        for path, known in self._known.items():
            if (
                path not in self._to_read
                and path not in self._windows
                and (not prune or path in self._present or self._is_window(path))
            ):
                yield known
        # Even a pruning leaves the documents of a file that it could not read, so none is known to be clean.
        yield from (KnownFile.of(source, path in self._known) for path, source in self._to_read.items())
        yield from (KnownFile(path, "", _stamp(manifest)) for path, manifest in self._windows.items())

    def _stored_batches(self) -> Iterator[StoredBatch]:
        files = self._folder.files
        if self._old:
            units = _with_documents(units_of(self._folder.path, self._old.run, files, self.settings))
            small = [unit for unit in units if _is_small(unit, self._folder)]
            if len(small) > _MOST_SMALL:
                yield from (
                    StoredBatch.of_units(small[at : at + 2 * _MOST_SMALL], 0)
                    for at in range(0, len(small), 2 * _MOST_SMALL)
                )
                merged = {unit.id for unit in small}
                units = [unit for unit in units if unit.id not in merged]
            yield from (StoredBatch.of_units([unit], 0) for unit in units)
        for arrival, (path, manifest) in enumerate(self._windows.items(), 2):
            yield from (
                StoredBatch.of_units([unit], arrival)
                for unit in _with_documents(units_of(path, manifest, files, None))
            )

    def _old_rejections(self) -> Iterator[Rejection]:
        """Those of files that are not read again. The references' and the languages' are found anew."""
        standing = self._known.keys() - self._to_read.keys()
        if self._request.prune:
            standing &= self._present.keys()
        for row in self._old.rejected.to_pylist() if self._old else ():
            if file_of(row["source"], standing) and not row["reason"].endswith(FOREIGN):
                yield Rejection(**row)

    def _check(self, generation: Generation, difference: Difference) -> None:
        assert difference.old
        before, after = (_identities(result) for result in (difference.old, difference.new))
        gone = len(before - after)
        if gone > _MOST_PRUNED * len(before) and not self._request.force:
            raise SupergramError(
                f"--prune would remove {gone:,} of {len(before):,} documents, more than a fifth. "
                "Check that INPUT is complete, then add --force."
            )
        if self.settings.max_rejected is not None:
            rejected = difference.new.rejected["source"].to_pylist()
            counts = (
                sum(bool(file_of(source, self._to_read)) for source in sources)
                for sources in ([source for source, _ in after], rejected)
            )
            check_rejections(generation, difference.new.run, *counts)


def _stamp(manifest: Manifest) -> str:
    return manifest["tables"]["terms"]["path"]


def _with_documents(units: list[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.tables.keys() & {"documents", "set_aside"}]


def _is_small(unit: Unit, folder: ResultFolder) -> bool:
    if not 0 < sum(row["words"] for row in unit.segments) < _SMALL_WORDS:
        return False
    return pc.all(unit.rows(folder.files, with_text=False)["whole"]).as_py()


def _identities(result: Result) -> set[tuple[str, str]]:
    tables = (result.columns(name, ["source", "id"]) for name in ("documents", "set_aside"))
    return {
        pair
        for table in tables
        for pair in zip(*(column.to_pylist() for column in table.columns), strict=True)
    }


def _differ(old: Result, new: Result) -> bool:
    """A file may be touched, or saved again, and hold the same."""

    def described(result: Result, name: str) -> pa.Table:
        columns = [column for column in SCHEMAS[name].names if column != "text"]
        return result.columns(name, columns).sort_by([("document", "ascending"), ("offset", "ascending")])

    return not (
        old.rejected.equals(new.rejected)
        and all(described(old, name).equals(described(new, name)) for name in ("documents", "set_aside"))
    )
