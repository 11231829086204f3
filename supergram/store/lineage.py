"""Which generation is the result, even where a copy of the folder has lost its links."""

from contextlib import suppress

from supergram.files.systems import Files
from supergram.model.errors import DamagedResultError, SupergramError
from supergram.model.folder_names import (
    CURRENT,
    GENERATIONS,
    MANIFEST,
    TEXT_TABLES,
    UNFINISHED,
    is_generation,
)
from supergram.store.manifest import Manifest, read_manifest


def linked_manifest(folder: str, files: Files) -> Manifest | None:
    for place in (folder, f"{folder}/{CURRENT}"):
        if files.exists(f"{place}/{MANIFEST}"):
            return read_manifest(place, files)
    return None


def find_manifest(folder: str, files: Files) -> Manifest | None:
    """That of the result, or None if no run has finished here."""
    if manifest := linked_manifest(folder, files):
        return manifest
    finished = finished_generations(folder, files)
    replaced = {manifest.get("parent") for manifest in finished.values() if manifest}
    latest = {name: manifest for name, manifest in finished.items() if manifest and name not in replaced}
    if len(latest) > 1:
        raise DamagedResultError(
            f"{folder}: {MANIFEST} is missing, and the result may be any of {', '.join(sorted(latest))}. "
            f"Copy the {MANIFEST} of the right one from {folder}/{GENERATIONS} to {folder}."
        )
    if not latest and (name := next((name for name in finished if holds_texts(folder, name, files)), None)):
        raise DamagedResultError(
            f"{folder}/{GENERATIONS}/{name}/{MANIFEST}: missing or damaged. Restore it from a backup, or "
            f"extract from {folder}/{GENERATIONS}/{name}/documents into a new folder."
        )
    return next(iter(latest.values()), None)


def result_manifest(folder: str, files: Files) -> Manifest:
    if manifest := find_manifest(folder, files):
        return manifest
    raise SupergramError(f"{folder}: no Supergram result here. Write one with `supergram extract`.")


def finished_generations(folder: str, files: Files) -> dict[str, Manifest | None]:
    """Those that no run has marked as unfinished, each with its manifest if that can be read."""
    names = files.names(f"{folder}/{GENERATIONS}")
    finished: dict[str, Manifest | None] = {}
    for name in sorted(filter(is_generation, names)):
        if name + UNFINISHED not in names:
            finished[name] = None
            with suppress(DamagedResultError, FileNotFoundError):
                finished[name] = read_manifest(f"{folder}/{GENERATIONS}/{name}", files)
    return finished


def holds_texts(folder: str, name: str, files: Files) -> bool:
    return any(files.names(f"{folder}/{GENERATIONS}/{name}/{table}") for table in TEXT_TABLES)
