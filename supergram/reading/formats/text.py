"""Plain text, of any size."""

from collections.abc import Iterator

from supergram.reading.decoding import decode_blocks
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.wrapping import unwrap

_LONGEST_TITLE = 400


def read(file: InputFile) -> Iterator[Document]:
    blocks = unwrap(decode_blocks(file.stream))
    start = next(blocks, "")
    first_line = start[: 2 * _LONGEST_TITLE].strip().partition("\n")[0].strip()
    title = first_line if 0 < len(first_line) <= _LONGEST_TITLE else None
    yield Document(start, file.name, file.source, title, more=blocks)
