"""One row of a term list: at its fullest, all that a reviewer has said of a term."""

from datetime import datetime
from typing import NamedTuple

ACCEPTED, REJECTED, DEPRECATED, UNDECIDED = "accepted", "rejected", "deprecated", ""


class Decision(NamedTuple):
    """`decision` is None in a list with no such column. `term` is what the reviewer saw."""

    term: str
    language: str | None = None
    decision: str | None = None
    use_instead: str = ""
    headword: str = ""
    definition: str = ""
    note: str = ""
    reviewer: str = ""
    time: datetime | None = None
    key: str = ""
    equivalents: str = ""  # that the reviewer accepted, as in "fr: silo | de: Speicher"
    not_equivalents: str = ""
    concept: int = 0  # In a term base, the terms of one entry or row share a number.

    @property
    def spelling(self) -> str:
        return self.headword or self.term


def pairs_in(cell: str) -> list[tuple[str, str]]:
    """The language and the term of each of a reviewer's equivalents. Either is empty where it is missing."""
    pairs = (item.partition(":") for item in cell.split("|") if item.strip())
    return [(code.strip().lower(), " ".join(term.split())) for code, _, term in pairs]
