"""CSV and TSV: one document a row."""

from collections.abc import Iterator

from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.records import is_header, read_rows
from supergram.reading.rows import delimited_rows


def read(file: InputFile) -> Iterator[Document | Rejection]:
    return read_rows(delimited_rows(file.stream, file.source, lambda row: is_header(row, file.fields)), file)
