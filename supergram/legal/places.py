"""A place in an act, and its name."""

import re
from functools import lru_cache
from typing import NamedTuple

from supergram.legal.structure import ANNEX, SCHEDULE
from supergram.legal.wording import in_latin, insertion_letters

_PARTS = re.compile(r"(\d+|[^\W\d]+)[\s-]?(.*)")


class Place(NamedTuple):
    """`labels` are as written, such as "1." and "(a)". Only an annex or a schedule has `divisions`."""

    kind: str
    number: str
    labels: tuple[str, ...] = ()
    divisions: tuple[str, ...] = ()

    @property
    def is_attached(self) -> bool:
        return self.kind in (ANNEX, SCHEDULE)

    @property
    def top(self) -> str:
        """The name of its article, section or annex."""
        return f"{self.kind} {self.number}".strip()

    @property
    def name(self) -> str:
        if not self.is_attached:
            return self.top + bracketed(self.labels)
        word = "paragraph" if self.kind == SCHEDULE else "point"
        return ", ".join([self.top, *self.divisions, *[f"{word} {self.paragraph}"] * bool(self.labels)])

    @property
    def paragraph(self) -> str:
        """In an annex the first label needs no brackets, if it is a number: "3(a)"."""
        is_number = bool(self.labels) and self.labels[0][0].isdigit()
        return (
            label_name(self.labels[0]) + bracketed(self.labels[1:]) if is_number else bracketed(self.labels)
        )


def bracketed(labels: tuple[str, ...]) -> str:
    return "".join([f"({label_name(label)})" for label in labels])


@lru_cache(maxsize=4096)
def label_parts(label: str) -> tuple[str, str]:
    """Its number or letters, and what shows that it was inserted: "1" and "b" for "1 ter."."""
    stem, suffix = _PARTS.findall(label.strip("().°º "))[0]
    return in_latin(stem), insertion_letters().get(suffix.lower()) or in_latin(suffix)


def label_name(label: str) -> str:
    return "".join(label_parts(label))
