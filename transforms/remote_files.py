"""Remote paths, such as gs:// and s3://, made to act like those on a disk."""

import errno
import io
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from apache_beam.io.filesystem import FileSystem

from supergram.files.systems import FileInfo, Files, LocalFiles, is_remote
from transforms.object_stores import delete_all, require_support, store_of


class BeamFiles:
    def open(self, path: str) -> BinaryIO:
        with _as_os_error(path):
            file = store_of(path).open(path, "rb")
            file.seek(0)  # Only this makes GCS look for the file.
        return io.BufferedReader(_RemoteFile(file, path))

    def create(self, path: str) -> BinaryIO:
        """Write at least one byte: Beam cannot make an empty object in S3."""
        with _as_os_error(path):
            return cast("BinaryIO", _RemoteFile(store_of(path).open(path, "wb"), path))

    def exists(self, path: str) -> bool:
        """Only a file does. A folder is no more than the start of its files' names."""
        if path.endswith("/") or "/" not in path.partition("://")[2]:
            return False
        with _as_os_error(path):
            return store_of(path).exists(path)

    def is_folder(self, path: str) -> bool:
        return any(file.path != _inside(path) for file in _listing(_inside(path)))

    def names(self, folder: str) -> set[str]:
        return {file.path.removeprefix(_inside(folder)).partition("/")[0] for file in _files(_inside(folder))}

    def walk(self, folder: str) -> Iterator[FileInfo]:
        for file in _files(_inside(folder)):
            if "/." not in file.path.removeprefix(folder.rstrip("/")).rpartition("/")[0]:
                yield file

    def match(self, pattern: str) -> Iterator[FileInfo]:
        """As on a disk: a name goes before a glob, `**/` may be no folder, and a folder gives its files."""
        if self.exists(pattern):
            with _as_os_error(pattern):
                store = store_of(pattern)
                return iter([_info(pattern, store.size(pattern), store.last_updated(pattern))])
        fixed = re.split(r"[*?\[]", pattern)[0]
        if fixed == pattern or self.is_folder(pattern):
            return self.walk(pattern)
        pieces = (FileSystem.translate_pattern(piece) for piece in pattern.rstrip("/").split("**/"))
        body = "(?:.*/)?".join(piece.removeprefix("(?ms)").removesuffix(r"\Z") for piece in pieces)
        wanted = re.compile(f"{body}(?:/.*)?", re.DOTALL)
        return (file for file in _files(fixed) if wanted.fullmatch(file.path))

    def link(self, path: str, new_path: str) -> None:
        with _as_os_error(path):
            store_of(path).copy(path, new_path)

    def remove(self, path: str) -> None:
        if paths := [path] if self.exists(path) else [file.path for file in _listing(_inside(path))]:
            with _as_os_error(path):
                delete_all(paths)


def files_for(path: str) -> Files:
    if not is_remote(path):
        return LocalFiles()
    require_support(path)
    return BeamFiles()


class _RemoteFile(io.RawIOBase):
    """An open file whose every failure is an OSError."""

    def __init__(self, file: BinaryIO, path: str) -> None:
        self._file, self._path = file, path

    def readable(self) -> bool:
        return self._file.readable()

    def writable(self) -> bool:
        return self._file.writable()

    def seekable(self) -> bool:
        return self._file.seekable()

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with _as_os_error(self._path):
            return self._file.seek(offset, whence)

    def readall(self) -> bytes:
        with _as_os_error(self._path):
            return self._file.read()

    def readinto(self, buffer: Any) -> int:
        with _as_os_error(self._path):
            data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        with _as_os_error(self._path):
            return self._file.write(data)

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __exit__(self, *failure: Any) -> None:
        """Told of a failure, GCS gives an upload up. Closing would publish what there is of it."""
        if not self.closed:
            super().close()
            with _as_os_error(self._path):
                try:
                    self._file.__exit__(*failure)
                except Exception as error:
                    # The file tries again when it is collected. That must be now: later, it could
                    # publish a manifest whose tables we have removed.
                    traceback.clear_frames(error.__traceback__)
                    del self._file
                    raise


def _inside(folder: str) -> str:
    return f"{folder.rstrip('/')}/"


def _files(prefix: str) -> Iterator[FileInfo]:
    """Without the empty objects by which a console marks folders."""
    return (file for file in _listing(prefix) if not file.path.endswith("/"))


def _listing(prefix: str) -> Iterator[FileInfo]:
    with _as_os_error(prefix.rstrip("/")):
        for path, (size, updated) in store_of(prefix).list_files(prefix, with_metadata=True):
            yield _info(path, size, updated)


def _info(path: str, size: int, updated: float) -> FileInfo:
    return FileInfo(path, size, f"{size}-{updated}")


@contextmanager
def _as_os_error(path: str) -> Iterator[None]:
    """Each store's client has errors of its own, and Beam nests them in others."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        cause: BaseException = error
        while details := getattr(cause, "exception_details", None):
            cause = next(iter(details.values()))
        # A failed upload to GCS has its status only in the response.
        status = getattr(cause, "code", None) or getattr(
            getattr(cause, "response", None), "status_code", None
        )
        if isinstance(cause, FileNotFoundError) or status == 404:
            raise FileNotFoundError(errno.ENOENT, "No such file or bucket", path) from None
        problem = OSError(errno.EIO, str(getattr(cause, "message", None) or cause).rstrip("."), path)
        raise problem from None
