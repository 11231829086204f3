"""Remote paths, such as gs:// and s3://, through Beam's file systems."""

from collections.abc import Iterator
from typing import BinaryIO, cast

from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from supergram.errors import UsageError
from supergram.files import FileInfo, Files, LocalFiles, is_remote


class BeamFiles:
    def open(self, path: str) -> BinaryIO:
        return FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)

    def create(self, path: str) -> BinaryIO:
        return FileSystems.create(path, compression_type=CompressionTypes.UNCOMPRESSED)

    def exists(self, path: str) -> bool:
        return cast("bool", FileSystems.exists(path))

    def is_folder(self, path: str) -> bool:
        return "*" not in path and any(self._listing(path.rstrip("/") + "/**", limit=1))

    def walk(self, folder: str) -> Iterator[FileInfo]:
        folder = folder.rstrip("/")
        for file in self._listing(f"{folder}/**"):
            if "/." not in file.path.removeprefix(folder).rpartition("/")[0]:
                yield file

    def match(self, pattern: str) -> Iterator[FileInfo]:
        return self._listing(pattern)

    def remove(self, path: str) -> None:
        if paths := [path] if self.exists(path) else [file.path for file in self._listing(f"{path}/**")]:
            FileSystems.delete(paths)

    def _listing(self, pattern: str, limit: int | None = None) -> Iterator[FileInfo]:
        (matched,) = FileSystems.match([pattern], [limit])
        return (FileInfo(f.path, f.size_in_bytes) for f in matched.metadata_list if not f.path.endswith("/"))


def files_for(path: str) -> Files:
    if not is_remote(path):
        return LocalFiles()
    try:
        FileSystems.get_filesystem(path)
    except (ValueError, RuntimeError, ImportError) as error:
        raise UsageError(f"{path}: Beam has no file system installed for this. See docs/scale.md.") from error
    return BeamFiles()
