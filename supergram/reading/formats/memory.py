"""TMX and XLIFF: a document for each language."""

from collections.abc import Iterator

from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.memories.exchange import units_in
from supergram.reading.memories.sides import documents_of


def read(file: InputFile) -> Iterator[Document | Rejection]:
    return documents_of(units_in(file.stream), file)
