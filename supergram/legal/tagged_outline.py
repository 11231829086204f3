"""The provisions of a text whose markup tags them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from supergram.legal.numbering import roman_value
from supergram.legal.places import Place
from supergram.legal.structure import (
    ANNEX,
    ARTICLE,
    ENTRY,
    NOTE,
    POINT,
    QUOTATION,
    RECITAL,
    SCHEDULE,
    SECTION,
    Tag,
)
from supergram.legal.wording import DIVISION_NAME, any_of, division_name, in_latin, inserted_as, plain_number

PROVISIONS = (ARTICLE, SECTION, RECITAL, ANNEX, SCHEDULE)
_INSERTED = rf"(?:[ -]?(?P<latin>{any_of('inserted')})\b(?! \d)| (?P<letter>[a-z])\.?$)?"
_NUMBER = re.compile(
    rf"(?<![^\W\d])(?P<number>(?:[A-Z]{{1,2}}\*?\.?)?\d+(?:[^\W\d_ºª]{{0,4}}[.:–-]\d+)*(?:(?!er\b|{any_of('inserted')})"
    rf"[^\W\d_ºª]{{1,4}})?|(?<= )[IVXL]+[A-Za-z]?\b){_INSERTED}"
)
_ANNEX_NUMBER = re.compile(
    rf"(?<![\w(])(?P<number>\d[\w.]*(?<!\.)|[IVXLΙΧІХ]+[A-Za-z]?(?:\.\d+)?|[A-Z](?:\.\d+)?)\b{_INSERTED}"
    r"(?P<owner> to [\w .]+\w)?"
)
_LABEL = re.compile(
    rf"[\W_]*?(?P<label>\(?(?:\d+[^\W\d_]{{0,3}}(?: {any_of('inserted')})?"
    r"|[^\W\d_]{1,4}\d{0,2})(?:[.-]\w{1,3})*+)(?P<close>[.)°º]+|\W*$|(?<=\d)\s)"
)
_DIVISION = re.compile(DIVISION_NAME)
_IS_ARTICLE = re.compile(rf"\W*{any_of('article')}")
_STARTED_AGAIN = ""
_LOOKALIKES = str.maketrans("ΙΧІХ", "IXIX")  # Greek and Cyrillic letters that stand in Roman numerals


class Stretch(NamedTuple):
    """From `start` on. `top` is the tag of its article, section or annex, and `unit` that of its point."""

    start: int
    place: Place | None
    top: Tag | None
    is_quoted: bool = False
    unit: Tag | None = None


@dataclass
class _Open:
    """A tag that has not ended. In one that `is_closed`, labels are not cited."""

    tag: Tag
    stretch: Stretch
    is_closed: bool = False
    labels: dict[str, None] = field(default_factory=dict)


class TaggedOutline:
    def __init__(self, tags: Sequence[Tag]) -> None:
        self.has_points = any(tag.kind == POINT and tag.label for tag in tags)
        self._stretches: list[Stretch] = [Stretch(0, None, None)]
        self._has_sections = False
        opened = [_Open(Tag("", "", 0, 1 << 62), self._stretches[0])]
        for tag in (tag for tag in tags if tag.kind in (*PROVISIONS, POINT, ENTRY, QUOTATION, NOTE)):
            self._close(opened, tag.start)
            opened.append(inner := self._inside(opened[-1], tag))
            if tag.kind in (POINT, ENTRY, QUOTATION) or inner.stretch.top is not tag:
                inner.stretch = inner.stretch._replace(unit=tag)
            self._stretches.append(opened[-1].stretch._replace(start=tag.start))
        self._close(opened, 1 << 61)
        self._starts = [stretch.start for stretch in self._stretches]

    def at(self, offset: int) -> Stretch:
        return self._stretches[bisect_right(self._starts, offset) - 1]

    def _close(self, opened: list[_Open], offset: int) -> None:
        while opened[-1].tag.end <= offset:
            end = max(opened.pop().tag.end, self._stretches[-1].start)
            self._stretches.append(opened[-1].stretch._replace(start=end))

    def _inside(self, outer: _Open, tag: Tag) -> _Open:
        around = outer.stretch
        if tag.kind == NOTE:
            return _Open(tag, Stretch(0, None, None), is_closed=True)
        if outer.is_closed or tag.kind == QUOTATION or (tag.kind == ENTRY and not tag.label):
            return _Open(tag, around._replace(is_quoted=around.is_quoted or tag.kind == QUOTATION), True)
        if tag.kind in PROVISIONS and not (around.place and around.place.is_attached):
            place = self._provision(tag)
            return _Open(tag, Stretch(0, place, tag) if place else around)
        inner = around.place and _deeper(around.place, tag)
        if not inner or (tag.label and tag[1:3] == outer.tag[1:3]):
            return _Open(tag, around, labels=outer.labels)
        # A second list with the same labels, as in a second subparagraph, would be cited as the first.
        if inner.name in outer.labels or _STARTED_AGAIN in outer.labels:
            if inner.name == next(iter(outer.labels)):
                outer.labels[_STARTED_AGAIN] = None
            return _Open(tag, around, is_closed=True)
        outer.labels[inner.name] = None
        return _Open(tag, around._replace(place=inner))

    def _provision(self, tag: Tag) -> Place | None:
        if tag.kind in (ANNEX, SCHEDULE):
            return Place(tag.kind, _number(_ANNEX_NUMBER, tag.label.partition("—")[0]))
        if not tag.label:
            return None
        is_first, self._has_sections = not self._has_sections, self._has_sections or tag.kind != RECITAL
        kind = SECTION if "§" in tag.label else ARTICLE if _IS_ARTICLE.match(tag.label) else tag.kind
        if number := _number(_NUMBER, tag.label) or "1" * (is_first and kind == ARTICLE):
            return Place(kind, number)
        return Place("", tag.label.partition(".")[0])  # "Disposición adicional primera"


def _number(pattern: re.Pattern[str], label: str) -> str:
    if not (match := pattern.search(plain_number(label))):
        return ""
    inserted = inserted_as(match) if match["latin"] else match["letter"] or ""
    return (
        in_latin(match["number"].translate(_LOOKALIKES)).replace("–", "-")
        + inserted
        + (match.groupdict().get("owner") or "")
    )


def _deeper(place: Place, tag: Tag) -> Place | None:
    """None if the tag has no label that can be cited."""
    if place.is_attached and not place.labels and (division := _division(tag)):
        return place._replace(divisions=(*place.divisions, division))
    if not (label := _point_label(tag.label)):
        return None
    if place.labels and label.startswith(place.labels[-1].rstrip(".") + ".") and label != place.labels[-1]:
        return place._replace(labels=(*place.labels[:-1], label))  # "2.1" says that it is in "2".
    return place._replace(labels=(*place.labels, label))


def _division(tag: Tag) -> str:
    if _IS_ARTICLE.match(tag.label) and (number := _number(_NUMBER, tag.label)):
        return f"{ARTICLE} {number}"
    match = _DIVISION.match(tag.label)
    return division_name(match) if match else ""


@lru_cache(maxsize=4096)
def _point_label(written: str) -> str:
    match = _LABEL.match(written)
    if not match:
        return ""
    label, close = match["label"], match["close"].strip()
    is_word = len(label) > 2 and label.isalpha() and not roman_value(label) and ")" not in close
    return "" if is_word else label + (close if close and close[0] in ".)°º" else "")
