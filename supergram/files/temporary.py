"""Temporary files and folders that do not outlast a killed process for long."""

import atexit
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from filelock import FileLock

from supergram.model.errors import SupergramError, UsageError

_OURS = re.compile(r"\.supergram-[0-9a-f]{16}")
_until_exit: dict[str, ExitStack] = {}


@contextmanager
def temporary_folder(parent: str | None = None) -> Iterator[str]:
    """A new hidden folder. Those that dead processes left beside it are removed first.

    Each has a lock beside it, which is taken before the folder exists, and which the system frees.
    """
    parent = parent or tempfile.gettempdir()
    os.makedirs(parent, exist_ok=True)
    for name in filter(_OURS.fullmatch, os.listdir(parent)):
        with suppress(OSError), _removing(os.path.join(parent, name)):  # In use, or another user's.
            pass
    with _removing(folder := os.path.join(parent, f".supergram-{secrets.token_hex(8)}")):
        os.mkdir(folder, 0o700)
        yield folder


def folder_until_exit(parent: str | None = None) -> str:
    """It goes with this process at the latest."""
    stack = ExitStack()
    atexit.register(stack.close)
    folder = stack.enter_context(temporary_folder(parent))
    _until_exit[folder] = stack
    return folder


def remove_early(folder: str) -> None:
    """If `folder_until_exit` gave it."""
    _until_exit.pop(folder, ExitStack()).close()


@contextmanager
def _removing(folder: str) -> Iterator[None]:
    lock = FileLock(f"{folder}.lock", blocking=False, thread_local=False)
    lock.acquire()
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            os.remove(lock.lock_file)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A local file that appears whole or not at all."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path}: not a regular file. Name a file to write.")
    parent, name = os.path.split(os.path.realpath(path))
    try:
        with temporary_folder(parent) as folder:
            with open(unfinished := os.path.join(folder, name), "xb") as stream:
                yield stream
            os.replace(unfinished, os.path.join(parent, name))
    except OSError as error:
        raise SupergramError(f"{path}: cannot be written ({error.strerror}).") from error
