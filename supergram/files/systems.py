"""The few file operations that reading and writing need, and their form on a local disk."""

import glob
import os
import shutil
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, Protocol


class FileInfo(NamedTuple):
    path: str
    size: int
    stamp: str = ""  # changes whenever the file does


class Files(Protocol):
    """A file system. `transforms.files` adds the remote ones that Beam knows."""

    def open(self, path: str) -> BinaryIO: ...

    def create(self, path: str) -> BinaryIO:
        """Open for writing, with any missing folders made."""

    def exists(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def names(self, folder: str) -> set[str]:
        """What is directly in the folder, if there is one."""

    def walk(self, folder: str) -> Iterator[FileInfo]:
        """Every file below the folder, except in hidden folders."""

    def match(self, pattern: str) -> Iterator[FileInfo]:
        """The files that a path or a glob names."""

    def link(self, path: str, new_path: str) -> None:
        """Make a file that never changes appear at a second path too."""

    def remove(self, path: str) -> None:
        """Remove a file or a whole folder, if it is there."""


class LocalFiles:
    def open(self, path: str) -> BinaryIO:
        if not os.path.isfile(path) and os.path.exists(path) and not os.path.isdir(path):
            raise OSError("not a regular file")  # Opening a pipe would wait for ever.
        return open(path, "rb")

    def create(self, path: str) -> BinaryIO:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return open(path, "wb")

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def names(self, folder: str) -> set[str]:
        return set(os.listdir(folder)) if os.path.isdir(folder) else set()

    def walk(self, folder: str) -> Iterator[FileInfo]:
        closed: list[OSError] = []
        visited = set()
        for parent, folders, names in os.walk(folder, onerror=closed.append, followlinks=True):
            if (real := os.path.realpath(parent)) in visited:
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (_info(os.path.join(parent, name)) for name in names)
        # Listed as files, so that they fail to open and are reported like any other.
        yield from (FileInfo(error.filename, 0) for error in closed)

    def match(self, pattern: str) -> Iterator[FileInfo]:
        for path in [pattern] if os.path.lexists(pattern) else glob.iglob(pattern, recursive=True):
            yield from self.walk(path) if os.path.isdir(path) else [_info(path)]

    def link(self, path: str, new_path: str) -> None:
        os.makedirs(os.path.dirname(new_path), exist_ok=True)
        self.remove(new_path)
        try:
            os.link(path, new_path)
        except OSError:  # This disk has no hard links.
            shutil.copyfile(path, new_path)

    def remove(self, path: str) -> None:
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path, ignore_errors=True)
        elif os.path.lexists(path):
            os.remove(path)


def local_files(_path: str) -> Files:
    return LocalFiles()


def is_remote(path: str) -> bool:
    return "://" in path


def _info(path: str) -> FileInfo:
    try:
        status = os.stat(path)
    except OSError:  # Opening it will fail too, and say why.
        return FileInfo(path, 0)
    return FileInfo(path, status.st_size, f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}")
