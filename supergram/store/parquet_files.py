"""One chunk of a table as a Parquet file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from supergram.files.systems import Files, is_remote
from supergram.model.errors import DamagedResultError

_OFFSETS = ("start", "end")
_LONG_OR_UNIQUE = ("text", "structure", "hash", "key", *_OFFSETS)


def as_parquet(chunk: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    pq.write_table(
        chunk,
        sink,
        use_dictionary=[name for name in chunk.column_names if name not in _LONG_OR_UNIQUE],
        column_encoding={name: "DELTA_BINARY_PACKED" for name in _OFFSETS if name in chunk.column_names},
        write_statistics=False,
        write_page_checksum=True,
        write_batch_size=1 << 16,
        store_schema=False,  # So that dictionary-encoded columns are read as plain strings.
    )
    return sink.getvalue()


def read_parquet(path: str, files: Files, columns: Iterable[str] | None = None) -> pa.Table:
    """Of the columns asked for, those that the file has."""
    with naming_damage(path), files.open(path) if is_remote(path) else pa.memory_map(path) as stream:
        file = pq.ParquetFile(stream, page_checksum_verification=True)
        present = None if columns is None else [name for name in columns if name in file.schema_arrow.names]
        return file.read(present, use_threads=False)


@contextmanager
def naming_damage(path: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        is_missing = isinstance(error, FileNotFoundError)
        if isinstance(error, MemoryError) or (getattr(error, "errno", None) and not is_missing):
            raise  # Arrow gives no number for what is wrong with the file itself.
        raise DamagedResultError(
            f"{path}: {'missing' if is_missing else 'damaged'}. Restore it from a backup, "
            "or run `update --force` to rebuild the result from the texts that are left."
        ) from error
