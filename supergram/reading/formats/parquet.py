"""Parquet: one document a row."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.document import Document, Span
from supergram.reading.input_file import InputFile
from supergram.reading.limits import read_whole
from supergram.reading.memories.sides import documents_of
from supergram.reading.records import document_of, language_columns, locate, unit_of

_BATCH_BYTES = 4 << 20


def read(file: InputFile) -> Iterator[Document | Rejection]:
    parquet = _open(file.stream if file.is_raw else io.BytesIO(read_whole(file.stream)))
    if languages := language_columns(parquet.schema_arrow.names, file.fields):
        # Read whole by the first worker, so that its stretches do not depend on how it is shared.
        batches = () if file.span and file.span.start else parquet.iter_batches(256, use_threads=False)
        rows = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
        yield from documents_of((unit_of(row, languages) for row in rows), file)
        return
    names = locate(parquet.schema_arrow.names, file.fields)
    start, stop, number = file.span or (0, parquet.num_row_groups, 1)
    for group in range(start, stop):
        size = parquet.metadata.row_group(group)
        # The stated size is that of the encoded column, which may unpack to far more.
        count = min(max(1, size.num_rows * _BATCH_BYTES // (size.total_byte_size + 1)), 256)
        for batch in parquet.iter_batches(count, [group], sorted(set(names.values())), use_threads=False):
            columns = [_values(batch[name]) for name in names.values()]
            for values in zip(*columns, strict=True):
                yield document_of(dict(zip(names, values, strict=True)), file, "row", number)
                number += 1


def spans(stream: BinaryIO, span_bytes: int) -> Iterator[Span]:
    """Runs of row groups."""
    metadata = _open(stream).metadata
    start, number, size, rows = 0, 1, 0, 0
    for group in range(metadata.num_row_groups):
        size += metadata.row_group(group).total_byte_size
        rows += metadata.row_group(group).num_rows
        if size >= span_bytes or group == metadata.num_row_groups - 1:
            yield Span(start, group + 1, number)
            start, number, size, rows = group + 1, number + rows, 0, 0


def _open(stream: BinaryIO) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    except pa.ArrowInvalid as error:
        raise UnreadableError("it is cut short, or is not Parquet. Copy or export it again.") from error


def _values(column: pa.Array) -> list[object]:
    """Some writers store text as plain bytes."""
    return (column.cast(pa.string()) if pa.types.is_binary(column.type) else column).to_pylist()
