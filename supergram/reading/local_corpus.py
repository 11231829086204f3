"""`supergram.read`: the documents in local files."""

import logging
import os
from collections.abc import Iterator
from dataclasses import replace

from supergram.files.systems import local_files
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.document import Document, check_has_text
from supergram.reading.file_groups import FileGroup
from supergram.reading.sources import Source, find_sources

_log = logging.getLogger(__name__)


class Corpus:
    """Reads its files anew on each iteration, one document at a time.

    What cannot be read is logged and listed in `rejected`. `extract` puts it in the table of that name.
    """

    def __init__(self, sources: list[Source], fields: Fields) -> None:
        self.sources, self.fields = sources, fields
        self.rejected: list[Rejection] = []

    def __iter__(self) -> Iterator[Document]:
        self.rejected = []
        for item in FileGroup(self.sources, self.fields).read(local_files, whole):
            if isinstance(item, Rejection):
                _log.warning("%s: %s", *item)
                self.rejected.append(item)
            else:
                yield item


def read(
    *inputs: str | os.PathLike[str], text_field: str | None = None, id_field: str | None = None
) -> Corpus:
    """The documents in the given files, folders and globs."""
    return Corpus(find_sources(inputs, local_files), Fields.checked(text_field, id_field))


def whole(document: Document) -> list[Document | Rejection]:
    """The document with all of its text at hand, unless it has none."""
    joined = replace(document, text="".join([document.text, *document.more]), more=())
    return [check_has_text(joined) or joined]
