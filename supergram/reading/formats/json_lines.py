"""JSON Lines: one document a line."""

import io
import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, BinaryIO

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.decoding import stray_byte, unchecked_lines
from supergram.reading.document import Document, Span
from supergram.reading.formats import JSON_LIST
from supergram.reading.input_file import InputFile
from supergram.reading.records import document_of, locate

parse = json.JSONDecoder(strict=False).decode
_locate = lru_cache(maxsize=256)(locate)


def read(file: InputFile) -> Iterator[Document | Rejection]:
    stream, first = file.stream, 1
    if file.span:
        stream.seek(file.span.start)
        stream, first = io.BytesIO(stream.read(file.span.stop - file.span.start)), file.span.first_number
    return read_lines(unchecked_lines(stream), file, first)


def read_lines(lines: Iterable[str], file: InputFile, first: int = 1) -> Iterator[Document | Rejection]:
    for number, line in enumerate(lines, first):
        if not line or line.isspace():
            continue
        if fault := stray_byte(line):
            yield Rejection(file.source, f"line {number} {fault}")
            continue
        try:
            record = parse(line.removeprefix("\ufeff"))  # Joined files keep their marks.
        except (ValueError, RecursionError) as error:
            yield Rejection(file.source, f"line {number} is not valid JSON: {getattr(error, 'msg', error)}.")
        else:
            yield from_record(record, file, "line", number)


def from_record(record: Any, file: InputFile, unit: str, number: int) -> Document | Rejection:
    if not isinstance(record, dict):
        return Rejection(file.source, f"{unit} {number} is not a JSON object.")
    try:
        names = _locate(tuple(record), file.fields)
    except UnreadableError as error:
        return Rejection(file.source, f"{unit} {number}: {error}")
    return document_of({attribute: record[name] for attribute, name in names.items()}, file, unit, number)


def spans(stream: BinaryIO, span_bytes: int) -> Iterator[Span]:
    """Stretches that end at line feeds. Counting those is ten times quicker than parsing."""
    start, number = 0, 1
    while block := stream.read(span_bytes):
        rest = stream.readline(4 * span_bytes)
        is_cut = len(rest) == 4 * span_bytes and not rest.endswith(b"\n")
        if b"\0" in block or is_cut or (start == 0 and JSON_LIST.match(block)):
            raise UnreadableError("it cannot be split at bytes.")  # UTF-16, no line feeds, or one list.
        yield Span(start, start := start + len(block) + len(rest), number)
        number += block.count(b"\n") + rest.count(b"\n")
