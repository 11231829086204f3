"""JSON Lines: one document a line."""

import json
from collections.abc import Iterator

from supergram.reading.decoding import decode_lines
from supergram.reading.document import Document, Rejection
from supergram.reading.formats import InputFile


def read(file: InputFile) -> Iterator[Document | Rejection]:
    for number, line in enumerate(decode_lines(file.stream), 1):
        if not line or line.isspace():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            yield Rejection(file.source, f"line {number} is not valid JSON: {getattr(error, 'msg', error)}.")
            continue
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            yield Rejection(file.source, f'line {number} has no "text" field with a string in it.')
            continue
        name = f"{file.name}:{number}" if record.get("id") in (None, "") else str(record["id"])
        title = record.get("title")
        yield Document(record["text"], name, file.source, title if isinstance(title, str) else None)
