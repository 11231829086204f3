"""Finds the files of a result that are missing or damaged."""

from collections.abc import Iterator
from copy import deepcopy

from supergram.files.systems import Files, is_remote
from supergram.model.errors import DamagedResultError
from supergram.store.manifest import Manifest, paths_of
from supergram.store.parquet_files import read_parquet


def damage_in(
    folder: str, manifest: Manifest, files: Files, *, thorough: bool = False
) -> Iterator[tuple[str, str, DamagedResultError]]:
    """Each such file's table, name and error. Unless `thorough`, only lost and cut files are found."""
    for table, listed in manifest["tables"].items():
        if table == "segments":  # They only save work, and are made again without a word.
            continue
        present = files.names(f"{folder}/{listed['path']}")
        for name, path in zip(listed["files"], paths_of(folder, manifest, table), strict=True):
            try:
                if thorough or name not in present or not is_remote(path):
                    read_parquet(path, files, None if thorough else [])
            except DamagedResultError as error:
                yield table, name, error


def without_damage(folder: str, manifest: Manifest, files: Files) -> tuple[Manifest, list[str]]:
    """A manifest of what can still be read, and the paths of the rest."""
    sound, lost = deepcopy(manifest), []
    for table, name, _ in damage_in(folder, manifest, files, thorough=True):
        sound["tables"][table]["files"].remove(name)
        lost.append(f"{folder}/{sound['tables'][table]['path']}/{name}")
    return sound, lost
