"""Cuts a page's text into words, and gives each its place."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from supergram.reading.pages.character_places import loose_boxes, origins
from supergram.reading.pages.glyphs import HYPHEN_MARKS, Characters

Offsets = NDArray[np.intp]
Lengths = NDArray[np.float64]

_LINE = re.compile(rf"\S[^\r\n{HYPHEN_MARKS}]*[{HYPHEN_MARKS}]?")
_DIRECTIONS = 8

# Digits stand apart, because they may be a footnote call.
_SPACE, _DIGIT, _OTHER = range(3)
_CHARACTERS = np.arange(0x20000, dtype=np.uint32).view("U1")  # No later plane has a space or a digit.
_KINDS = np.select(
    [np.strings.isspace(_CHARACTERS), np.strings.isdecimal(_CHARACTERS)], [_SPACE, _DIGIT], _OTHER
).astype(np.uint8)


class Words(NamedTuple):
    """The words of one direction of writing, in the file's order and turned to read from left to right.

    `text` is the whole page's, and each array has an item for each word.
    """

    text: str
    start: Offsets
    stop: Offsets
    left: Lengths
    right: Lengths
    baseline: Lengths
    height: Lengths

    def word(self, at: int) -> str:
        return self.text[self.start[at] : self.stop[at]]


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def words_of(text_page: pdfium.PdfTextPage, characters: Characters) -> Iterator[Words]:
    """For each direction of writing, the one with the most words first."""
    text, indexes = characters
    lines = np.array([line.start() for line in _LINE.finditer(text)], np.intp)
    if not len(lines):
        return
    start, stop = _bounds(text, lines)
    for mark in HYPHEN_MARKS:
        text = text.replace(mark, "-")
    for direction, chosen in _by_direction(_directions(text_page, indexes[lines]), lines, start):
        first, last = indexes[start[chosen]], indexes[stop[chosen] - 1]
        yield Words(text, start[chosen], stop[chosen], *_places(text_page, first, last, direction))


def _bounds(text: str, lines: Offsets) -> tuple[Offsets, Offsets]:
    kinds = _KINDS.take(code_points(f" {text} "), mode="clip")
    before, after = kinds[:-1], kinds[1:]
    is_edge = before != after
    is_edge[lines] = True
    return (is_edge & (after != _SPACE)).nonzero()[0], (is_edge & (before != _SPACE)).nonzero()[0]


def _directions(text_page: pdfium.PdfTextPage, indexes: Offsets) -> list[int]:
    handle = text_page.raw
    angles = [raw.FPDFText_GetCharAngle(handle, index) for index in indexes.tolist()]
    return [round(angle / math.tau * _DIRECTIONS) % _DIRECTIONS if angle > 0 else 0 for angle in angles]


def _by_direction(directions: list[int], lines: Offsets, start: Offsets) -> list[tuple[int, Offsets | slice]]:
    """Each direction that the lines have, with the words that are written in it."""
    if len(distinct := dict.fromkeys(directions)) == 1:
        return [(directions[0], slice(None))]
    of_words = np.array(directions)[lines.searchsorted(start, "right") - 1]
    chosen = {direction: (of_words == direction).nonzero()[0] for direction in distinct}
    return [(one, chosen[one]) for one in sorted(chosen, key=lambda one: -len(chosen[one]))]


def _places(
    text_page: pdfium.PdfTextPage, first: Offsets, last: Offsets, direction: int
) -> tuple[Lengths, Lengths, Lengths, Lengths]:
    """The left, right, baseline and height of words, from their first and last characters."""
    x, y = origins(text_page, first)
    left, top, right, bottom = loose_boxes(text_page, last)
    height = top - bottom
    if direction:
        cos, sin = math.cos(direction * math.tau / _DIRECTIONS), math.sin(direction * math.tau / _DIRECTIONS)
        x, y = x * cos - y * sin, x * sin + y * cos
        height = abs(height * cos) + abs((right - left) * sin)
        right = np.maximum(left * cos, right * cos) + np.maximum(-top * sin, -bottom * sin)
    return x, right, -y, np.where(height, height, 1.0)
