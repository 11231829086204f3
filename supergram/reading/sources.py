"""From the inputs that a user names to the files that will be read."""

import os
import re
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from supergram.files.systems import Files, is_remote
from supergram.model.arguments import path_of
from supergram.model.errors import UsageError
from supergram.model.folder_names import MARKER
from supergram.reading.document import Span

UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp")  # while being copied
_LITTER = ("__macosx", "thumbs.db", "desktop.ini", "_success")
_FIXED_FOLDERS = re.compile(r"(?:[^*?\[/\\]*[/\\])*")


class Source(NamedTuple):
    """A file: its full path, its path below the input that named it, and its bytes.

    It `is_named` if the user gave this very file, and not a folder or a glob.
    """

    path: str
    name: str
    size: int
    stamp: str = ""
    is_named: bool = False
    span: Span | None = None


def find_sources(inputs: Iterable[str | os.PathLike[str]], files_for: Callable[[str], Files]) -> list[Source]:
    """Every file that the inputs name, once, in order of path."""
    found = sorted(
        source for given in map(path_of, inputs) for source in _sources_in(given, files_for(given))
    )
    distinct: dict[str, Source] = {}
    for source in found:
        distinct.setdefault(source.path if is_remote(source.path) else os.path.realpath(source.path), source)
    return list(distinct.values())


def _sources_in(given: str, files: Files) -> Iterator[Source]:
    is_folder = files.is_folder(given)
    listing = list(files.walk(given) if is_folder else files.match(given))
    if not listing and not is_folder:
        raise UsageError(f"{given}: no such file or folder.")
    is_file = [file.path for file in listing] == [given]
    base = given if is_folder else os.path.dirname(given) if is_file else _fixed_folders(given)
    # A result inside an input folder is not input.
    results = tuple(
        file.path.removesuffix(MARKER) for file in listing if _slashed(file.path).endswith(MARKER)
    )
    for path, size, stamp in listing:
        name = _slashed(path.removeprefix(base)).lstrip("/")
        if is_file or not (is_skipped(name) or path.startswith(results)):
            yield Source(path if is_remote(path) else os.path.abspath(path), name, size, stamp, is_file)


def _fixed_folders(pattern: str) -> str:
    match = _FIXED_FOLDERS.match(pattern)
    return match[0] if match else ""


def _slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def is_skipped(name: str) -> bool:
    """Hidden files, the lock files of Word and Excel, and what Windows, macOS and Spark leave in folders."""
    return any(
        step.startswith((".", "~$")) or step.lower() in _LITTER for step in name.split("/") if step != ".."
    )


def file_of(source: str | None, paths: Container[str | None]) -> str | None:
    """Which of the files a source is, or lies in."""
    while source and source not in paths:
        source = source.rpartition("/")[0]
    return source or None
