"""What `check` says of one place in a draft."""

from typing import NamedTuple

KINDS = ("unused", "undefined", "conflicting", "inconsistent", "abbreviation", "deprecated", "translation")


class Finding(NamedTuple):
    """`start` and `end` count characters of the document's text."""

    kind: str
    term: str
    document: str
    provision: str | None
    start: int
    end: int
    message: str
