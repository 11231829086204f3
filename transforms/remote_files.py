"""Remote paths, such as gs:// and s3://, through Beam's file systems."""

import errno
import glob
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import BinaryIO, cast

from apache_beam.io.filesystem import CompressionTypes, FileSystem
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.options.value_provider import RuntimeValueProvider

from supergram.files.systems import FileInfo, Files, LocalFiles, is_remote
from supergram.model.errors import UsageError

# Beam registers these file systems even when their clients are missing.
_CLIENTS = {"s3": ("boto3", "aws"), "gs": ("google.cloud.storage", "gcp")}


class BeamFiles:
    def open(self, path: str) -> BinaryIO:
        with _as_os_error(path):
            return _system(path).open(path, compression_type=CompressionTypes.UNCOMPRESSED)

    def create(self, path: str) -> BinaryIO:
        """Write at least one byte: Beam cannot make an empty object in S3."""
        with _as_os_error(path):
            return _system(path).create(path, compression_type=CompressionTypes.UNCOMPRESSED)

    def exists(self, path: str) -> bool:
        with _as_os_error(path):
            return cast("bool", _system(path).exists(path))

    def is_folder(self, path: str) -> bool:
        return "*" not in path and any(self._below(path, limit=1))

    def names(self, folder: str) -> set[str]:
        return {file.path[len(folder.rstrip("/")) + 1 :].partition("/")[0] for file in self._below(folder)}

    def walk(self, folder: str) -> Iterator[FileInfo]:
        folder = folder.rstrip("/")
        for file in self._below(folder):
            if "/." not in file.path.removeprefix(folder).rpartition("/")[0]:
                yield file

    def match(self, pattern: str) -> Iterator[FileInfo]:
        """As on a disk: a name goes before a glob, `**/` may be no folder, and a folder gives its files."""
        if not pattern.partition("://")[2].partition("/")[2] or pattern.endswith("/"):
            pattern = f"{pattern.rstrip('/')}/*"
        if named := self._listing(glob.escape(pattern)):
            return iter(named)
        fixed = re.split(r"[*?\[]", pattern)[0]
        if fixed == pattern:
            return iter(())
        pieces = (FileSystem.translate_pattern(piece) for piece in pattern.split("**/"))
        body = "(?:.*/)?".join(piece.removeprefix("(?ms)").removesuffix(r"\Z") for piece in pieces)
        wanted = re.compile(f"{body}(?:/.*)?", re.DOTALL)
        return (file for file in self._listing(f"{fixed}**") if wanted.fullmatch(file.path))

    def share(self, path: str, new_path: str) -> None:
        with _as_os_error(path):
            _system(path).copy([path], [new_path])

    def remove(self, path: str) -> None:
        if paths := [path] if self.exists(path) else [file.path for file in self._below(path)]:
            with _as_os_error(path):
                _system(path).delete(paths)

    def _below(self, folder: str, limit: int | None = None) -> list[FileInfo]:
        # The `?` leaves out the empty object by which a console marks the folder itself.
        return self._listing(f"{glob.escape(folder.rstrip('/'))}/?**", limit, keep_folders=bool(limit))

    def _listing(self, pattern: str, limit: int | None = None, keep_folders: bool = False) -> list[FileInfo]:
        with _as_os_error(pattern.removesuffix("/?**")):
            (matched,) = _system(pattern).match([pattern], [limit])
        return [
            FileInfo(file.path, file.size_in_bytes, f"{file.size_in_bytes}-{file.last_updated_in_seconds}")
            for file in matched.metadata_list
            if keep_folders or not file.path.endswith("/")
        ]


def files_for(path: str) -> Files:
    if not is_remote(path):
        return LocalFiles()
    if client := _CLIENTS.get(path.partition("://")[0]):
        module, extra = client
        try:
            import_module(module)
        except ImportError as error:
            raise UsageError(
                f"{path}: needs the {extra} extra: pip install '.[{extra}]' in a checkout."
            ) from error
    try:
        _system(path)
    except (ValueError, RuntimeError, ImportError) as error:
        raise UsageError(f"{path}: Beam has no file system installed for this. See docs/scale.md.") from error
    return BeamFiles()


def _system(path: str) -> FileSystem:
    # Outside a pipeline there are no options, which S3 refuses. With empty ones, it reads the environment.
    if not (FileSystems._pipeline_options or RuntimeValueProvider.runtime_options):
        FileSystems.set_options(PipelineOptions([]))
    system = FileSystems.get_filesystem(path)
    if system.scheme() == "s3":
        from transforms.s3 import SharedS3

        return SharedS3(FileSystems._pipeline_options or RuntimeValueProvider.runtime_options)
    return system


@contextmanager
def _as_os_error(path: str) -> Iterator[None]:
    """Each store's client has errors of its own, and Beam nests them in others."""
    try:
        yield
    except Exception as error:
        cause: BaseException = error
        while details := getattr(cause, "exception_details", None):
            cause = next(iter(details.values()))
        if isinstance(cause, FileNotFoundError):
            raise FileNotFoundError(errno.ENOENT, "No such file or bucket", path) from None
        problem = OSError(errno.EIO, str(getattr(cause, "message", None) or cause).rstrip("."), path)
        raise problem from None
