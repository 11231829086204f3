"""CSV and TSV: one document a row."""

from collections.abc import Iterator

from supergram.reading.document import Document, Rejection
from supergram.reading.formats import InputFile
from supergram.reading.records import plain_name, read_rows, text_field
from supergram.reading.tables import delimited_rows


def read(file: InputFile) -> Iterator[Document | Rejection]:
    wanted = text_field(file.fields)
    return read_rows(
        delimited_rows(file.stream, file.source, lambda row: wanted in map(plain_name, row)), file
    )
