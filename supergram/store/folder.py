"""The result folder: who may write to it, and what must hold before a generation becomes the result."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from filelock import FileLock, Timeout

from supergram.files.systems import Files, is_remote, local_files
from supergram.model.errors import DamagedResultError, SupergramError, UsageError
from supergram.model.folder_names import GENERATIONS, LOCK, MARKER, UNFINISHED
from supergram.model.settings import Settings
from supergram.plan.options import settings_from, updated_settings
from supergram.store.corpus_ids import corpus_id_after
from supergram.store.generation import Generation
from supergram.store.guard import Consent, refuse_to_lose_texts
from supergram.store.lineage import find_manifest, finished_generations, holds_texts, linked_manifest
from supergram.store.links import has_lost_links, point_to
from supergram.store.manifest import Manifest, generation_of, read_manifest
from supergram.store.tables import open_result

_log = logging.getLogger(__name__)
_OVERLAP = "another run wrote here in the meantime, and its result stays. Run this one again."


@dataclass(frozen=True)
class ResultFolder:
    """`files_for` gives the file system of a path: this folder's, or that of a stored text's source."""

    path: str
    files_for: Callable[[str], Files] = local_files

    @property
    def files(self) -> Files:
        return self.files_for(self.path)

    def claim(self) -> None:
        """Mark the folder as ours, unless it holds anything else or a result in a newer format."""
        if self.files.exists(f"{self.path}/{MARKER}"):
            self._linked()
            return
        if not self._is_empty():
            raise UsageError(
                f"{self.path}: not empty, and not a Supergram result. Choose a new or empty folder."
            )
        with self.files.create(f"{self.path}/{MARKER}") as marker:
            marker.write(b"\n")  # Beam cannot make an empty object in S3.

    def manifest(self) -> Manifest | None:
        return find_manifest(self.path, self.files)

    def settings_with(self, options: dict[str, Any]) -> Settings:
        """The settings of the result, if there is one, with the options that are given now."""
        if manifest := self.manifest():
            return updated_settings(manifest["settings"], **options)
        return settings_from(**options)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock when its holder dies. Object stores have no locks."""
        with ExitStack() as stack:
            if not is_remote(self.path):
                try:
                    stack.enter_context(FileLock(f"{self.path}/{LOCK}", blocking=False))
                except Timeout:
                    raise SupergramError(f"{self.path}: another run is writing here. Wait for it.") from None
            yield

    @contextmanager
    def writing(self, consent: Consent | None = None) -> Iterator[Generation]:
        """A new generation, committed if the block ends well, and removed if not."""
        consent = consent or Consent()
        self.claim()
        with self.locked():
            generation = Generation(self.path, self.files)
            self._recover(consent)
            if not is_remote(self.path):
                self._clear_leftovers(generation)
            last = self._linked()
            with self.discarding_on_failure(generation):
                generation.begin()
                yield generation
                if self._linked() != last:  # Only where there is no lock.
                    raise SupergramError(f"{self.path}: {_OVERLAP}")
                self.commit(generation, consent)

    @contextmanager
    def discarding_on_failure(self, generation: Generation) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if self._linked() != generation.name:
                generation.discard()
            raise

    def commit(self, generation: Generation, consent: Consent) -> None:
        """Make a sealed generation the result, in one atomic step, unless that would lose a text."""
        if self._linked() == generation.name:  # A runner may run a step twice.
            return
        if not generation.is_whole():
            raise SupergramError(f"{self.path}: {_OVERLAP}")
        generation.begin()  # Another run may have taken it for dead, and removed its mark.
        manifest = read_manifest(generation.path, self.files)
        if not manifest["run"] or not manifest["totals"]["documents"]:  # An update checks only what it read.
            totals = manifest["totals"]
            check_rejections(generation, manifest, totals["documents"], totals["rejected"])
        last, new = self._last(consent), open_result(self.path, manifest, self.files)
        corpus = last.get("corpus") if last and manifest["run"] else None
        with suppress(*[DamagedResultError] * consent.force):
            old = open_result(self.path, last, self.files) if last else None
            if old and not consent.force:
                refuse_to_lose_texts(self.path, old, new, consent, self.files_for)
            corpus = corpus or corpus_id_after(old, new)
        generation.finish(
            manifest | {"parent": last and generation_of(last), "corpus": corpus or new.corpus_id}
        )
        point_to(generation)
        if self._linked() == generation.name:
            self._clear_leftovers(generation)
            self._name_strangers(generation)

    def _last(self, consent: Consent) -> Manifest | None:
        """With --force a result that cannot be read is passed over. Its files stay."""
        with suppress(*[DamagedResultError] * consent.force):
            return self.manifest()
        return None

    def _recover(self, consent: Consent) -> None:
        """Restore lost links, and complete the commit of a run that died after its last check."""
        if not (manifest := self._last(consent)):
            return
        last = Generation(self.path, self.files, generation_of(manifest))
        heirs = [
            heir
            for name, other in finished_generations(self.path, self.files).items()
            if other and other.get("parent") == last.name
            if (heir := Generation(self.path, self.files, name)).is_whole()
        ]
        if len(heirs) == 1 and not is_remote(self.path):  # Without a lock, its run may still be alive.
            self._clear_leftovers(last)
            point_to(heirs[0])
        elif has_lost_links(last) and last.is_whole():
            point_to(last)

    def _clear_leftovers(self, running: Generation) -> None:
        """Only what a run marked as unfinished, and the generation that the result replaced."""
        with suppress(DamagedResultError):
            if parent := (linked_manifest(self.path, self.files) or {}).get("parent"):
                self.files.remove(f"{self.path}/{GENERATIONS}/{parent}")
        linked = self._linked()
        for marker in self.files.names(f"{self.path}/{GENERATIONS}"):
            name = marker.removesuffix(UNFINISHED)
            # Without a lock, one that began later may belong to a run that is about to commit.
            is_dead = not is_remote(self.path) or running.began_after(name)
            if name not in (marker, linked) and is_dead:
                Generation(self.path, self.files, name).discard(self.files_for)
            elif name.endswith("-scratch") and is_dead:
                self.files.remove(f"{self.path}/{GENERATIONS}/{name}")

    def _name_strangers(self, result: Generation) -> None:
        for name in finished_generations(self.path, self.files).keys() - {result.name}:
            if holds_texts(self.path, name, self.files):
                _log.warning(
                    "%s: not part of the result, and may hold texts that it lacks. Remove it if not.",
                    f"{self.path}/{GENERATIONS}/{name}",
                )

    def _linked(self) -> str | None:
        with suppress(DamagedResultError):
            if manifest := linked_manifest(self.path, self.files):
                return generation_of(manifest)
        return None

    def _is_empty(self) -> bool:
        if os.path.lexists(self.path) and (
            not os.path.isdir(self.path) or set(os.listdir(self.path)) - {GENERATIONS}
        ):
            return False
        return not self.files.is_folder(self.path) or not any(self.files.walk(self.path))


def check_rejections(generation: Generation, manifest: Manifest, read: int, rejected: int) -> None:
    limit = manifest["settings"]["max_rejected"]
    has_documents = manifest["totals"]["documents"]
    if has_documents and (limit is None or rejected <= limit * (read + rejected)):
        return
    problem = (
        f"{rejected:,} of {read + rejected:,} documents were rejected, more than --max-rejected {limit:g}."
        if has_documents
        else "No readable document."
    )
    if rejected:
        first = open_result(generation.out, manifest, generation.files).rejected.slice(0, 1).to_pylist()[0]
        problem += f" {first['source']}: {first['reason']}" + f" (And {rejected - 1:,} more.)" * (
            rejected > 1
        )
    raise SupergramError(problem)
