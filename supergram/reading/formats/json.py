"""A .json file: a list of records, one record, or JSON Lines under another name."""

from collections.abc import Iterator
from itertools import chain

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.decoding import checked, unchecked_lines
from supergram.reading.document import Document
from supergram.reading.formats.json_lines import from_record, parse, read_lines
from supergram.reading.input_file import InputFile
from supergram.reading.limits import check_size


def read(file: InputFile) -> Iterator[Document | Rejection]:
    lines = unchecked_lines(file.stream)
    taken = [next(lines)]
    if taken[0].startswith("{") and taken[0].rstrip().endswith("}"):
        yield from read_lines(chain(taken, lines), file)
        return
    size = len(taken[0])
    for line in lines:
        taken.append(line)
        check_size(size := size + len(line) + 1)
    try:
        content = parse(checked("\n".join(taken))) if any(taken) else []
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON: {error}.") from error
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        yield from_record(record, file, "record", number)
