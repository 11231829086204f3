"""XLSX: one document a row, on every sheet that has the text field."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.records import ROWS_ABOVE_HEADER, read_rows
from supergram.reading.rows import sheets


def read(file: InputFile) -> Iterator[Document | Rejection]:
    tables_read = 0
    notes = []
    for title, rows in sheets(file.stream):
        head = list(islice(rows, ROWS_ABOVE_HEADER))
        width = max((sum(cell is not None for cell in row) for _, row in head), default=0)
        # From the second table on, rows without an id are told apart by their sheet.
        name = f"{file.name}:{title}" if tables_read else file.name
        try:
            yield from read_rows(chain(head, rows), replace(file, name=name))
            tables_read += 1
        except UnreadableError as error:
            rejection = Rejection(file.source, f'sheet "{title}": {error}')
            if width > 1:
                yield rejection
            elif width:
                notes.append(rejection)
    if not tables_read:  # Beside a table, a sheet of one column is a cover or a note, not a lost table.
        yield from notes
