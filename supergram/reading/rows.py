"""The rows of CSV, TSV and XLSX files, each with its number."""

import csv
import io
import re
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.containers import OLE_SIGNATURE
from supergram.reading.decoding import stray_byte, unchecked_lines
from supergram.reading.limits import WHOLE_BYTES, check_size, read_whole

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_HEAD_LINES = 100

NumberedRow = tuple[int, list[Any]]

csv.field_size_limit(max(WHOLE_BYTES, csv.field_size_limit()))


def delimited_rows(
    stream: BinaryIO, source: str, is_header: Callable[[list[str]], bool]
) -> Iterator[NumberedRow | Rejection]:
    """The separator is the one that gives the header most cells."""
    lines = unchecked_lines(stream)
    head = list(islice(lines, _HEAD_LINES))
    separator = _separator(head, is_header)
    queue = _Lines(chain(head, lines))
    reader = csv.reader(queue, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    number = 0
    while True:
        queue.taken.clear()
        is_second_try = bool(queue.again)
        try:
            rows = [next(reader)]
        except StopIteration:
            return
        except csv.Error:
            if separator not in ("\t", _NO_SEPARATOR):  # Many programs write these with no quoting at all.
                number += 1
                yield Rejection(
                    source, f"row {number} has a quotation mark that is not closed or not doubled."
                )
                continue
            # Lines that fail twice are not tried again, or the time would be quadratic.
            unquoted = max(len(queue.taken) - 1, 1) if is_second_try else 1
            rows = [line.split(separator) for line in queue.taken[:unquoted]]
            queue.again.extendleft(reversed(queue.taken[unquoted:]))
        for row in rows:
            number += 1
            fault = stray_byte(" ".join(row))
            if fault and is_header(row):
                raise UnreadableError(f"its header {fault}")
            yield Rejection(source, f"row {number} {fault}") if fault else (number, row)


class _Lines:
    """Remembers the lines of the current row, so that they can be read again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.taken: list[str] = []
        self.again: deque[str] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self.again.popleft() if self.again else next(self._lines))
        return self.taken[-1] + "\n"


def _separator(head: list[str], is_header: Callable[[list[str]], bool]) -> str:
    def cells(line: str, separator: str) -> list[str]:
        with suppress(csv.Error):
            return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
        return []

    for line in head:
        splits = [
            (len(row), separator) for separator in _SEPARATORS if is_header(row := cells(line, separator))
        ]
        if splits:
            width, separator = max(splits)
            return separator if width > 1 else _NO_SEPARATOR
    # With no known header, the one that splits most lines.
    filled = [line for line in head if line.strip()]
    count, _, separator = max(
        (sum(len(cells(line, mark)) > 1 for line in filled), -at, mark) for at, mark in enumerate(_SEPARATORS)
    )
    return separator if count > len(filled) / 2 or (count and separator == "\t") else _NO_SEPARATOR


def sheets(stream: BinaryIO) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
    """Each visible sheet's name and rows. Formulas give the values that were last computed."""
    import openpyxl

    data = read_whole(stream)
    if data.startswith(OLE_SIGNATURE):
        raise UnreadableError(
            "it has a password, or is an old .xls file. Save it as XLSX without a password."
        )
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist() if member.filename.endswith(".xml")))
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs record a wrong size.
            yield sheet.title, enumerate((list(map(_unescaped, row)) for row in sheet.values), 1)


def _unescaped(cell: Any) -> Any:
    """Excel stores a carriage return and other controls as _x000D_."""
    return (
        re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), cell)
        if isinstance(cell, str)
        else cell
    )
