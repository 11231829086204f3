"""One client for each object store, by Beam's S3IO and GcsIO.

Beam's file systems make a client for each call. That of S3 also returns a failed copy in place of raising
it, and that of GCS deletes one path at a time, taking each for a glob.
"""

import copy
import glob
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib import import_module
from typing import Any, BinaryIO, Protocol

from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from supergram.model.errors import UsageError
from transforms.beam_internals import file_system_options

# The module of each extra's client. Beam registers a file system even when its client is missing.
CLIENTS = {"aws": "boto3", "gcp": "google.cloud.storage"}
_EXTRAS = {"s3": "aws", "gs": "gcp"}


class Store(Protocol):
    """What S3IO and GcsIO have in common. No path is a glob."""

    def open(self, path: str, mode: str, /) -> BinaryIO: ...

    def exists(self, path: str, /) -> bool: ...

    def size(self, path: str, /) -> int: ...

    def last_updated(self, path: str, /) -> float: ...

    def list_files(self, prefix: str, /, with_metadata: bool) -> Iterator[tuple[str, tuple[int, float]]]: ...

    def copy(self, path: str, new_path: str, /) -> None: ...


def has_extra(extra: str) -> bool:
    try:
        import_module(CLIENTS[extra])
    except ImportError:
        return False
    return True


def require_support(path: str) -> None:
    if extra := _EXTRAS.get(_scheme(path)):
        if not has_extra(extra):
            raise UsageError(f"{path}: needs the {extra} extra: pip install '.[{extra}]' in a checkout.")
        return
    try:
        FileSystems.get_filesystem(path)
    except (ValueError, RuntimeError, OSError) as error:
        raise UsageError(f"{path}: Beam has no file system installed for this. See docs/scale.md.") from error


def store_of(path: str) -> Store:
    options = file_system_options()
    if _scheme(path) == "s3":
        from apache_beam.io.aws.s3io import S3IO

        # The boto3 client inside is safe to share, but Beam's wrapper holds one download's position.
        return S3IO(client=copy.copy(_s3_client(options, path.split("/")[2])))
    return _gcs(options) if _scheme(path) == "gs" else _OtherStore(path, options)


def delete_all(paths: list[str]) -> None:
    """In as few requests as the store allows."""
    store: Any = store_of(paths[0])
    delete = store.delete_batch if _scheme(paths[0]) == "gs" else store.delete_files
    _raise_failure(delete(paths))


def _scheme(path: str) -> str:
    return path.partition("://")[0]


def _raise_failure(outcomes: Iterable[tuple[Any, ...]] | None) -> None:
    """Each outcome ends in an error, an HTTP status, or None."""
    for *_, failure in outcomes or ():
        if failure:
            raise failure if isinstance(failure, Exception) else OSError(f"HTTP status {failure}")


@lru_cache(maxsize=8)
def _s3_client(options: PipelineOptions | None, bucket: str) -> Any:
    from apache_beam.io.aws.clients.s3.messages import GetRequest, S3ClientError
    from apache_beam.io.aws.s3io import S3IO

    client = S3IO(options=options or PipelineOptions([])).client
    try:
        client.get_object_metadata(GetRequest(bucket, "supergram"))
    except S3ClientError as error:
        if error.code is None:  # No credentials, or no server. S3IO would try for ten minutes, in silence.
            raise
    return client


@lru_cache(maxsize=1)
def _gcs(options: PipelineOptions | None) -> Store:
    from apache_beam.io.gcp.gcsio import GcsIO

    return GcsIO(pipeline_options=options or PipelineOptions([]))


class _OtherStore:
    """Any other file system that Beam knows, such as Azure's."""

    def __init__(self, path: str, options: PipelineOptions | None) -> None:
        self._system = type(FileSystems.get_filesystem(path))(options or PipelineOptions([]))

    def open(self, path: str, mode: str) -> BinaryIO:
        opener = self._system.open if mode == "rb" else self._system.create
        return opener(path, compression_type=CompressionTypes.UNCOMPRESSED)

    def exists(self, path: str) -> bool:
        return self._system.exists(path)

    def size(self, path: str) -> int:
        return self._system.size(path)

    def last_updated(self, path: str) -> float:
        return self._system.last_updated(path)

    def list_files(self, prefix: str, with_metadata: bool) -> Iterator[tuple[str, tuple[int, float]]]:
        for file in self._system.match([f"{glob.escape(prefix)}**"])[0].metadata_list:
            yield file.path, (file.size_in_bytes, file.last_updated_in_seconds)

    def copy(self, path: str, new_path: str) -> None:
        _raise_failure(self._system.copy([path], [new_path]))

    def delete_files(self, paths: list[str]) -> None:
        self._system.delete(paths)
