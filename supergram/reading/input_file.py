"""What a reader is given."""

from dataclasses import dataclass, field
from typing import BinaryIO

from supergram.model.settings import Fields
from supergram.reading.document import Span


@dataclass(frozen=True)
class InputFile:
    """An open file, already decompressed. `name` names its documents, and `source` says where it lies.

    `span` is set where workers share the file, and `is_raw` where seeking in `stream` is cheap.
    """

    stream: BinaryIO
    name: str
    source: str
    fields: Fields = field(default_factory=Fields)
    span: Span | None = None
    is_raw: bool = False
