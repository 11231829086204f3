"""What readers produce."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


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


class Rejection(NamedTuple):
    """A row of the `rejected` table."""

    source: str
    reason: str
