"""Plain text, of any size."""

from collections.abc import Iterator

from supergram.reading.decoding import decode_blocks
from supergram.reading.document import Document
from supergram.reading.formats import InputFile


def read(file: InputFile) -> Iterator[Document]:
    blocks = decode_blocks(file.stream)
    yield Document(next(blocks, ""), file.name, file.source, more=blocks)
