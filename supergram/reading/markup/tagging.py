"""Rules that leave a mark around an element's text, and the tags that the marks then give."""

from collections.abc import Sequence
from typing import Any

from supergram.legal import structure
from supergram.legal.structure import Tag
from supergram.reading.markup.line_writer import BREAK, FIRST_MARK
from supergram.reading.markup.rendering import INLINE, LABEL

_NUMBER, _END = "number", "end"
_KINDS = (
    *(structure.ARTICLE, structure.SECTION, structure.RECITAL, structure.ANNEX, structure.SCHEDULE),
    *(structure.POINT, structure.ENTRY, structure.QUOTATION, structure.NOTE),
    *(structure.TERM, structure.STRESS, _NUMBER, _END),
)
_MARKS = {kind: chr(FIRST_MARK + place) for place, kind in enumerate(_KINDS)}
_NUMBER_MARK, _END_MARK = _KINDS.index(_NUMBER), _KINDS.index(_END)
_LONGEST_LABEL = 60
_Growing = list[Any]  # The fields of a Tag

END = _MARKS[_END]


def opening(kind: str) -> str:
    return _MARKS[kind]


def inline(kind: str, rule: str = INLINE) -> str:
    return f"{_MARKS[kind]}{rule}{END}"


def block(kind: str, rule: str = INLINE) -> str:
    return f"{BREAK}{_MARKS[kind]}{rule}{BREAK}{END}"


def number(rule: str = LABEL) -> str:
    """The first in a tag is its label. Around no text, it stands for the next word."""
    return inline(_NUMBER, rule)


def tags_of(text: str, marks: Sequence[int], offsets: Sequence[int]) -> tuple[Tag, ...]:
    """`marks` count from FIRST_MARK. Marks that were in the file itself need not pair up, and do no harm."""
    tags: list[_Growing] = []
    opened: list[_Growing] = []
    for mark, offset in zip(marks, offsets, strict=True):
        if mark < _END_MARK:
            opened.append(tag := [_KINDS[mark], "", offset, offset])
            if mark != _NUMBER_MARK:
                tags.append(tag)
        elif opened:
            kind, _, start, _ = tag = opened.pop()
            tag[3] = end = offset - (offset > start and text[offset - 1] in " \n")
            if kind == _NUMBER and opened and not opened[-1][1]:
                written = (
                    text[start : min(end, start + _LONGEST_LABEL)]
                    or text[start : start + _LONGEST_LABEL].split(" ")[0]
                )
                opened[-1][1] = written.partition("\n")[0]
    return tuple([Tag._make(tag) for tag in tags if tag[2] != tag[3]])
