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

    @property
    def spelling(self) -> str:
        return self.headword or self.term
