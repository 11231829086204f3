"""The result folder: who may write to it, and the one step that makes a generation the result."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from filelock import FileLock, Timeout

from supergram.errors import SupergramError, UsageError
from supergram.files import Files, is_remote
from supergram.results.generation import Generation
from supergram.results.layout import CURRENT, GENERATIONS, LOCK, MANIFEST, MARKER
from supergram.results.manifest import Manifest, generation_of, read_manifest
from supergram.results.result import open_result
from supergram.results.tables import SCHEMAS
from supergram.settings import Settings

_OVERLAP = "another run wrote here in the meantime, and its result stays. Run this one again."


@dataclass(frozen=True)
class ResultFolder:
    path: str
    files: Files

    def claim(self) -> None:
        """Mark the folder as ours, unless it holds anything else or a result that we cannot read."""
        if self.files.exists(f"{self.path}/{MARKER}"):
            if self.has_result():
                self._refuse_newer_format()
            return
        if not self._is_empty():
            raise UsageError(
                f"{self.path}: not empty, and not a Supergram result. Choose a new or empty folder."
            )
        with self.files.create(f"{self.path}/{MARKER}") as marker:
            marker.write(b"\n")  # Beam cannot make an empty object in S3.

    def has_result(self) -> bool:
        return self.files.exists(f"{self.path}/{MANIFEST}")

    def settings_with(self, options: dict[str, Any]) -> Settings:
        """The settings of the result, if there is one, with the options that are given now."""
        if self.has_result():
            return Settings.updated(read_manifest(self.path, self.files)["settings"], **options)
        return Settings.from_options(**options)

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
    def writing(self) -> Iterator[Generation]:
        """A new generation, committed if the block ends well, and removed if not."""
        self.claim()
        with self.locked():
            generation, last = Generation(self.path, self.files), self._committed()
            try:
                yield generation
                if self._committed() != last:  # Only where there is no lock.
                    raise SupergramError(f"{self.path}: {_OVERLAP}")
                self.commit(generation)
            except BaseException:
                if self._committed() != generation.relative_path:
                    self.files.remove(generation.path)
                raise

    def commit(self, generation: Generation) -> None:
        """Make a sealed generation the result, in one atomic step, then remove the others."""
        manifest = read_manifest(generation.path, self.files)
        if not manifest["run"] or not manifest["totals"]["documents"]:  # An update checks only what it read.
            check_rejections(
                generation, manifest, manifest["totals"]["documents"], manifest["totals"]["rejected"]
            )
        if not generation.is_whole(manifest):
            raise SupergramError(f"{self.path}: {_OVERLAP}")
        last = self._committed()
        if is_remote(self.path):
            self._copy_manifest(generation, f"{self.path}/{MANIFEST}")
        else:
            self._commit_locally(generation)
        if self._committed() == generation.relative_path:
            self._remove_others(generation, last)

    def _remove_others(self, generation: Generation, last: str | None) -> None:
        """Without a lock, one that began later may belong to a run that is about to commit."""
        prefix = f"{self.path}/{GENERATIONS}"
        names = {
            file.path[len(prefix) + 1 :].replace("\\", "/").split("/")[0] for file in self.files.walk(prefix)
        }
        for name in names - {generation.name}:
            is_later = is_remote(self.path) and not generation.began_after(name)
            if not name.startswith(".") and (f"{GENERATIONS}/{name}" == last or not is_later):
                self.files.remove(f"{prefix}/{name}")

    def _commit_locally(self, generation: Generation) -> None:
        _flush(generation)
        staged = f"{self.path}/{GENERATIONS}/.next"
        self.files.remove(staged)
        try:
            os.symlink(generation.relative_path, staged, target_is_directory=True)
        except OSError:  # This disk has no links, so the manifest alone commits.
            self._copy_manifest(generation, staged)
            os.replace(staged, f"{self.path}/{MANIFEST}")
            return
        current = f"{self.path}/{CURRENT}"
        if not os.path.islink(current):
            self.files.remove(current)  # A copy of the folder may have followed the links.
        os.replace(staged, current)
        for name in (*SCHEMAS, MANIFEST):
            if not os.path.islink(link := f"{self.path}/{name}"):
                os.symlink(f"{CURRENT}/{name}", staged, target_is_directory=name != MANIFEST)
                if os.path.isdir(link):
                    self.files.remove(link)
                os.replace(staged, link)

    def _copy_manifest(self, generation: Generation, destination: str) -> None:
        with self.files.open(f"{generation.path}/{MANIFEST}") as sealed:
            manifest = sealed.read()  # First, since closing a remote file publishes it even after an error.
        with self.files.create(destination) as copy:
            copy.write(manifest)

    def _committed(self) -> str | None:
        with suppress(SupergramError, KeyError, TypeError):  # A damaged manifest may be replaced.
            return generation_of(read_manifest(self.path, self.files))
        return None

    def _refuse_newer_format(self) -> None:
        try:
            read_manifest(self.path, self.files)
        except SupergramError as error:
            if error.__cause__ is None:  # A damaged manifest may be replaced.
                raise

    def _is_empty(self) -> bool:
        if os.path.lexists(self.path) and (
            not os.path.isdir(self.path) or set(os.listdir(self.path)) - {GENERATIONS}
        ):
            return False
        return not self.files.is_folder(self.path) or not any(self.files.walk(self.path))


def _flush(generation: Generation) -> None:
    """The old generation is about to go, so the new one must survive a power cut."""
    for path, *_ in generation.files.walk(generation.path):
        if os.stat(path).st_nlink == 1:  # What is shared with the last generation is on the disk already.
            with open(path, "r+b") as file:
                os.fsync(file.fileno())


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
