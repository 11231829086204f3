"""Beam's S3 file system with one client for all calls. Beam makes one for each, at a tenth of a second."""

import copy
import threading
from collections.abc import Iterator
from typing import Any, BinaryIO

from apache_beam.io.aws.s3filesystem import S3FileSystem
from apache_beam.io.aws.s3io import S3IO
from apache_beam.io.filesystem import FileMetadata

_lock = threading.Lock()
_latest: list[Any] = [None, None]  # Options, and the client made from them.


class SharedS3(S3FileSystem):
    @classmethod
    def scheme(cls) -> str:
        return "supergram-s3"  # Beam registers every subclass, and allows only one for a scheme.

    def exists(self, path: str) -> bool:
        return self._io().exists(path)

    def delete(self, paths: list[str]) -> None:
        for error in self._io().delete_paths(paths).values():
            if error:
                raise error

    def _list(self, prefix: str) -> Iterator[FileMetadata]:
        for path, (size, updated) in self._io().list_files(prefix, with_metadata=True):
            yield FileMetadata(path, size, updated)

    def _path_open(self, path: str, mode: str, *_: object) -> BinaryIO:
        """Never compresses or decompresses."""
        return self._io().open(path, mode)

    def _io(self) -> S3IO:
        with _lock:
            if _latest[0] is not self._options:
                _latest[:] = self._options, S3IO(options=self._options).client
            # The boto3 client inside is safe to share, but Beam's wrapper holds one download's position.
            return S3IO(client=copy.copy(_latest[1]))
