"""What readers produce."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from supergram.legal.provisions import Provisions

_SURROGATE = re.compile("[\ud800-\udfff]")
_VISIBLE = re.compile(r"[^\s\ufeff\u200b]")


@dataclass(slots=True)
class Document:
    """A text and what is known of it. Without an `id`, it is named after a hash of its text.

    A reader that streams a long text puts its start in `text` and the rest in `more`, to be read once.
    """

    text: str
    id: str | None = None
    source: str | None = None
    title: str | None = None
    celex: str | None = None
    eli: str | None = None
    date: datetime.date | None = None
    more: Iterable[str] = field(default=(), repr=False, compare=False, kw_only=True)

    def provision(self, offset: int) -> str | None:
        """The provision that holds an offset of the text, such as "Article 4(1)", if it has any."""
        return _provisions(self.text).at(offset)


@lru_cache(maxsize=4)
def _provisions(text: str) -> "Provisions":
    from supergram.legal.provisions import Provisions

    return Provisions(text)


class Rejection(NamedTuple):
    """A row of the `rejected` table."""

    source: str
    reason: str


class Fields(NamedTuple):
    """The fields of a collection that hold each document's text and id. None means `text` and `id`."""

    text: str | None = None
    id: str | None = None


class Span(NamedTuple):
    """One worker's stretch of a large file, in bytes or in row groups, and the number of its first record."""

    start: int
    stop: int
    first_number: int


def check_has_text(document: Document) -> Rejection | None:
    if _VISIBLE.search(document.text):
        return None
    source, name = document.source or "", str(document.id or "")
    if source and not source.replace("\\", "/").endswith(name):
        return Rejection(source, f"record {name} is empty.")
    return Rejection(source or name or "(no name)", "it is empty.")


def well_formed(text: str) -> str:
    """Lone surrogates, from JSON escapes or file names, cannot be written as UTF-8."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
