"""The places where a definition may stand, found by literals so that no pattern reads a whole text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_BEFORE_A_QUOTE = "\n\r\t \xa0\u2002\u2003\u2009\u202f()[.,:;/-–—•*“"


class Landmarks(NamedTuple):
    """`cues` are the start and the end of each. `quotes` are where a quotation may open."""

    cues: list[tuple[int, int]]
    quotes: list[int]


def find_landmarks(text: str, cues: Sequence[str], quotes: str) -> Landmarks:
    """Of two cues that start together, the earlier in `cues` counts."""
    ends = {at: at + len(cue) for cue in reversed(cues) for at in starts_of(cue, text)}
    opening = [
        at for quote in quotes for at in starts_of(quote, text) if at and text[at - 1] in _BEFORE_A_QUOTE
    ]
    return Landmarks(sorted(ends.items()), sorted(opening))


def starts_of(literal: str, text: str) -> Iterator[int]:
    start = -1
    while (start := text.find(literal, start + 1)) >= 0:
        yield start
