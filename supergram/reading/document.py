"""What readers produce."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from supergram.legal.structure import Structure
from supergram.model.rejection import Rejection

if TYPE_CHECKING:
    from supergram.legal.provisions import Provisions

_PLACE = re.compile(r"(.+):\d+", re.DOTALL)
_VISIBLE = re.compile(r"[^\s\ufeff\u200b]")


@dataclass(slots=True)
class Document:
    """A text and what is known of it. Without an `id`, it is named after a hash of its text.

    A reader that streams a long text puts its start in `text` and the rest in `more`, to be read once.
    `structure` is what the markup of its file says of `text`.
    """

    text: str
    id: str | None = None
    source: str | None = None
    title: str | None = None
    celex: str | None = None
    eli: str | None = None
    date: datetime.date | None = None
    more: Iterable[str] = field(default=(), repr=False, compare=False, kw_only=True)
    structure: Structure | None = field(default=None, repr=False, kw_only=True)

    def provision(self, offset: int) -> str | None:
        """The provision that holds an offset of the text, such as "Article 4(1)", if it has any."""
        return _provisions(self.text, _Same(self.structure)).at(offset)


@dataclass(frozen=True)
class _Same:
    """Hashed at no cost, unlike the thousands of tags that it holds."""

    structure: Structure | None = field(hash=False)


@lru_cache(maxsize=4)
def _provisions(text: str, same: _Same) -> "Provisions":
    from supergram.legal.provisions import Provisions

    return Provisions(text, same.structure)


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


def is_named_by_place(source: str | None, id: str) -> bool:
    """Whether a record had no id, and is named `file:row` or `file:sheet:row`."""
    if not source or not (place := _PLACE.fullmatch(id)):
        return False
    files = (place[1], place[1].rpartition(":")[0] or place[1])
    return source.replace("\\", "/").endswith(tuple(f"/{file}" for file in files))
