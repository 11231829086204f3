"""The update job: the last result and what is new, into the next result."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import apache_beam as beam
import pyarrow.compute as pc

from pipeline.jobs.batch_job import fill_generation
from pipeline.runners.dataflow import check_model
from supergram.model.folder_names import TEXT_TABLES
from supergram.model.rejection import Rejection
from supergram.model.settings import Settings
from supergram.plan.cataloguing import Pruning, Replacing
from supergram.plan.options import described_settings
from supergram.reading.sources import Source, file_of
from supergram.store.changes import changes_table
from supergram.store.damage import damage_in, without_damage
from supergram.store.difference import Difference
from supergram.store.folder import ResultFolder, check_rejections
from supergram.store.folding import Folding
from supergram.store.generation import Generation, Kept
from supergram.store.guard import Consent
from supergram.store.intake import Intake
from supergram.store.known_files import KnownFile
from supergram.store.manifest import paths_of
from supergram.store.parquet_files import read_parquet
from supergram.store.references import reference_files
from supergram.store.stored_batches import StoredBatch, stored_batches, stored_totals, with_small_ones_joined
from supergram.store.tables import Tables, open_result

_log = logging.getLogger("supergram")
_STREAMED = "rejected_in_windows"  # In the manifest: the sources of those rejections.


@dataclass(frozen=True)
class Request:
    sources: Sequence[Source]
    options: dict[str, Any]
    prune: bool = False
    force: bool = False
    fold_windows: bool = False


@dataclass
class Outcome:
    """No `difference` if the result is unchanged. `refused` says why, if no new file gave anything."""

    difference: Difference | None = None
    refused: Sequence[Rejection] = ()


class _NothingNewError(Exception):
    """Leaves the block that would commit."""


def run_update_job(
    new_pipeline: Callable[[], beam.Pipeline],
    folder: ResultFolder,
    request: Request,
    before_commit: Callable[[Generation, Settings, Difference], None] = lambda *_: None,
) -> Outcome:
    outcome, consent = Outcome(), Consent(request.force, request.prune)
    try:
        with folder.writing(consent) as generation:
            update = _Update(folder, request)
            consent.moves = update.intake.moves
            outcome.difference = update.fill(new_pipeline, generation, outcome)
            before_commit(generation, update.settings, outcome.difference)
    except _NothingNewError:
        pass
    return outcome


class _Update:
    def __init__(self, folder: ResultFolder, request: Request) -> None:
        self._folder, self._request = folder, request
        self._old, self._is_damaged = self._open_last()
        self.settings = folder.settings_with(request.options)
        self.intake = Intake(
            self._old,
            request.sources,
            folder.files_for,
            read_leftovers=request.prune or request.force,
            read_all=self._is_damaged,
        )
        self._folding = Folding(folder, self.intake.known, is_wanted=request.fold_windows)

    def _open_last(self) -> tuple[Tables | None, bool]:
        """With --force, as much of it as can be read, and whether that is not all."""
        path, files = self._folder.path, self._folder.files
        if not (manifest := self._folder.manifest()):
            return None, False
        lost: list[str] = []
        if self._request.force:
            manifest, lost = without_damage(path, manifest, files)
        for _, _, error in damage_in(path, manifest, files):
            raise error
        for file in lost:
            _log.warning("%s: missing or damaged, and left out.", file)
        return open_result(path, manifest, files), bool(lost)

    def fill(
        self, new_pipeline: Callable[[], beam.Pipeline], generation: Generation, outcome: Outcome
    ) -> Difference:
        old, intake, request = self._old, self.intake, self._request
        is_due = bool(self._folding.files or (old and self._is_due_anyway(old)))
        if not (intake.to_read or is_due or (old and request.force)):
            raise _NothingNewError
        kept = paths_of(self._folder.path, old.run, "changes") if old else []
        written = [
            generation.write("changes", Kept(path, Counter(changes=rows)))
            for path in kept
            if (rows := len(read_parquet(path, generation.files, ["run"])))
        ]
        pruning = Pruning(frozenset(intake.present.keys() - intake.to_read.keys()), frozenset(intake.to_read))
        standing, streamed = (
            list(intake.standing_rejections(prune=request.prune)),
            self._streamed_rejections(),
        )
        check_model((pipeline := new_pipeline()).options, self.settings.model)
        manifest = fill_generation(
            pipeline,
            generation,
            self.settings,
            list(intake.to_read.values()),
            list(self._files_after()),
            others=[*self._stored_batches(), *standing, *set(streamed).difference(standing)],
            written=written,
            totals=stored_totals(self._folder.path, old.run, self._folder.files_for, self.settings)
            if old
            else (),
            replacing=Replacing(
                request.force, bool(old or self._folding.files), pruning if request.prune else None
            ),
        )
        difference = Difference(old, open_result(generation.out, manifest, generation.files), intake.moves)
        if old:
            self._check_rejections(generation, difference.new)
            outcome.refused = difference.refusals(intake.changed)
            if not (is_due or difference.is_any or outcome.refused):
                raise _NothingNewError
            manifest["run"] = old.run["run"] + 1
            generation.add(manifest, "changes", changes_table(difference, manifest["run"], datetime.now(UTC)))
        sources = sorted({rejection.source for rejection in streamed})
        generation.write_manifest(manifest | {"archive": True, _STREAMED: sources})
        return difference

    def _is_due_anyway(self, old: Tables) -> bool:
        """Whether there is a new result to commit even if no document differs."""
        intake = self.intake
        has_gone = any(path not in intake.present and not self._folding.covers(path) for path in intake.known)
        return (
            self._is_damaged
            or described_settings(**old.run["settings"]).to_json() != self.settings.to_json()
            or (self._request.prune and has_gone)
            or (intake.is_stale and bool(intake.to_read))
        )

    def _files_after(self) -> Iterator[KnownFile]:
        prune, folding = self._request.prune, self._folding
        yield from self.intake.files_after(
            lambda path: path not in folding.files and (not prune or folding.covers(path))
        )
        yield from folding.files.values()

    def _streamed_rejections(self) -> list[Rejection]:
        """Those of windows, unless an update reads their file now, or prunes it."""
        old, request = self._old, self._request
        sources = set(old.run.get(_STREAMED, ())) if old and not request.prune else set()
        if not (sources or self._folding.files):
            return []
        earlier = (
            [Rejection(**row) for row in old.rejected.to_pylist() if row["source"] in sources] if old else []
        )
        references = reference_files(self.settings, self._folder.files_for)
        standing = self._folding.rejections(earlier, references)
        return [one for one in standing if not file_of(one.source, self.intake.to_read)]

    def _stored_batches(self) -> Iterator[StoredBatch]:
        folder, settings = self._folder, None if self._is_damaged else self.settings
        if self._old:
            batches = stored_batches(folder.path, self._old.run, folder.files_for, 0, settings)
            yield from (batch.moved(self.intake.moves) for batch in with_small_ones_joined(batches))
        yield from self._folding.batches()

    def _check_rejections(self, generation: Generation, new: Tables) -> None:
        if self.settings.max_rejected is None:
            return
        texts = [new.columns(table, ["source", "offset"]) for table in TEXT_TABLES]
        firsts = [rows.filter(pc.equal(rows["offset"], 0)) for rows in texts]
        read, rejected = (
            sum(
                bool(file_of(source, self.intake.to_read))
                for rows in side
                for source in rows["source"].to_pylist()
            )
            for side in (firsts, [new.rejected])
        )
        check_rejections(generation, new.run, read, rejected)
