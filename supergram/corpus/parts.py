"""A part is one row of the `documents` table: a whole text, or a piece of a very long one."""

import datetime
import hashlib
import secrets
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from supergram.legal.structure import Structure
from supergram.model.arguments import wrong_type
from supergram.model.errors import UsageError
from supergram.model.rejection import Rejection, well_formed
from supergram.reading.document import Document, check_has_text

PART_BYTES = 16_000_000
PIECE_CHARACTERS = 2_000_000

# No term crosses these or a line feed. A text with none is cut at a space, once a piece is far too long.
_TERM_BREAKS = ("\r", ". ", "; ", ": ", ", ")


class Part(NamedTuple):
    """`owner` is 0 for a whole text. The pieces of a long one share a number that nothing else has."""

    document: str
    source: str | None
    title: str | None
    celex: str | None
    eli: str | None
    date: datetime.date | None
    hash: str
    offset: int
    characters: int
    owner: int
    structure: str | None
    text: bytes


def parts_of(document: Document | str) -> Iterator[Part | Rejection]:
    if isinstance(document, str):
        document = Document(document)
    if not isinstance(document, Document) or not isinstance(document.text, str):
        raise UsageError(f"A text must be a string or a Document of one, not {document!r:.80}.")
    if not isinstance(document.date, datetime.date | None):
        raise wrong_type("A Document's date", "a datetime.date", document.date)
    if not isinstance(document.structure, Structure | None):
        raise wrong_type("A Document's structure", "what `supergram.read` gave it", document.structure)
    blocks = chain([document.text], document.more)
    start, is_whole = _start_of(blocks)
    if is_whole and (rejection := check_has_text(Document(start, document.id, document.source))):
        yield rejection
        return
    owner = 0 if is_whole else secrets.randbits(62) + 1
    name = None if document.id is None else well_formed(str(document.id))
    details = (document.source, document.title, document.celex, document.eli)
    source, title, celex, eli = (None if detail is None else well_formed(str(detail)) for detail in details)
    offset, structure = 0, document.structure
    for piece in [start] if is_whole else pieces_of(chain([start], blocks)):
        text = _utf8(piece)
        digest = hashlib.sha256(text).hexdigest()
        name = name or f"text-{digest[:12]}"
        own = (
            structure
            and (structure if is_whole else structure.between(offset, offset + len(piece))).to_json()
        )
        yield Part(
            name, source, title, celex, eli, document.date, digest, offset, len(piece), owner, own, text
        )
        offset += len(piece)


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return well_formed(text).encode()


def _start_of(blocks: Iterator[str]) -> tuple[str, bool]:
    """The text up to the size of a whole part, or just past it, and whether that is all of it."""
    taken, characters = [], 0
    for block in blocks:
        taken.append(block)
        characters += len(block)
        if characters > PART_BYTES:
            return "".join(taken), False
    text = "".join(taken)
    return text, characters <= PART_BYTES // 4 or len(_utf8(text)) <= PART_BYTES


def pieces_of(blocks: Iterable[str]) -> Iterator[str]:
    """Cuts depend on the text alone, not on how it arrives in blocks."""
    longest = 2 * PIECE_CHARACTERS
    text = ""
    for block in blocks:
        text += block
        start = 0
        while len(text) - start > longest:
            end = _cut(text, start + PIECE_CHARACTERS, start + longest)
            yield text[start:end]
            start = end
        text = text[start:]
    yield text


def _cut(text: str, earliest: int, latest: int) -> int:
    if line_end := text.find("\n", earliest, latest) + 1:
        return line_end
    if ends := [at + len(mark) for mark in _TERM_BREAKS if (at := text.find(mark, earliest, latest)) >= 0]:
        return min(ends)
    return text.rfind(" ", earliest, latest) + 1 or latest
