"""Decides which lines go on with the paragraph of the line before."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from supergram.reading.label_styles import BULLETS, HEADING, LABEL, opens_item
from supergram.reading.pages.geometry import Run
from supergram.reading.pages.hyphens import BROKEN_WORD

# In text heights.
_SPACE = 0.35
_SHORTEST_PROSE = 9
_INDENT = 0.6
_USUAL_STEP = 1.15
_SKEWED_STEP = 1.5  # OCR misjudges the size and place of some lines.
_WIDEST_STEP = 2.4

_WIDER_STEP = 1.14
_OTHER_SIZE = 1.2
_NEARLY_FULL = 0.7
_SENTENCE_END = re.compile(r"[.;:?!][’”\"»)]*$")
_OPEN_ENDED = re.compile(r" (?:the|of|in|to|by|des?|du|la|der|van)$")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}\s*\d+$")


@dataclass(slots=True)
class _Line:
    """A run, and the edges of the stack of lines that it is in: a column, or a table's cell."""

    run: Run
    left: float
    right: float
    column: int
    opens_stack: bool
    is_heading: bool


class _Spacing(NamedTuple):
    step: float  # between the baselines of a paragraph, in text heights
    parts_paragraphs: bool


def paragraphs_of(columns: Iterable[list[Run]]) -> Iterator[list[str]]:
    """The lines of each paragraph."""
    lines = [line for number, column in enumerate(columns) for line in _with_edges(column, number)]
    spacing = _spacing(lines)
    paragraph = [line.run.text for line in lines[:1]]
    for before, line in pairwise(lines):
        if not _continues(before, line, spacing) or _are_parted_by_wording(before.run.text, line.run.text):
            yield paragraph
            paragraph = []
        paragraph.append(line.run.text)
    if paragraph:
        yield paragraph


def _with_edges(column: list[Run], number: int) -> Iterator[_Line]:
    stacks: list[list[Run]] = []
    for run in column:
        # A centred heading need not overlap the short line above it, but a new cell is never lower.
        if stacks and run.baseline > (last := stacks[-1][-1]).baseline and not run.is_level_with(last):
            is_new_row = len(stacks) > 1 and not last.is_above(run) and run.right < stacks[-1][0].left
            if not is_new_row:
                stacks[-1].append(run)
                continue
        stacks.append([run])
    for stack in stacks:
        left = min([run.left for run in stack])
        rights = sorted([run.right for run in stack])
        # One line may stick out, as a long address does.
        right = rights[-2] if len(rights) > 3 and rights[-2] - rights[-4] < 1 else rights[-1]
        yield from [
            _Line(run, left, right, number, run is stack[0], bool(HEADING.fullmatch(run.text)))
            for run in stack
        ]


def _step(before: Run, run: Run) -> float:
    return (run.baseline - before.baseline) / max(before.height, run.height)


def _is_full(before: _Line, run: Run) -> bool:
    return before.run.right + _SPACE * run.height + run.first_word_width > before.right


def _spacing(lines: list[_Line]) -> _Spacing:
    within, between = [], []
    for before, line in pairwise(lines):
        if line.opens_stack:
            continue
        if not _is_full(before, line.run):
            between.append(_step(before.run, line.run))
        elif line.run.text[0].islower():
            within.append(_step(before.run, line.run))
    step = median(within) if within else _USUAL_STEP
    return _Spacing(step, bool(between) and median(between) > _WIDER_STEP * step)


def _are_parted_by_wording(before: str, line: str) -> bool:
    ends_contents_entry = before[-1].isdecimal() and _CONTENTS_ENTRY.search(before[-20:])
    return bool(ends_contents_entry) or line[0] in BULLETS or opens_item(before, line)


def _continues(before: _Line, line: _Line, spacing: _Spacing) -> bool:
    last, run = before.run, line.run
    if run.opens_note or run.has_hanging_label or before.is_heading or line.is_heading:
        return False
    ends_sentence = bool(_SENTENCE_END.search(last.text[-6:]))
    is_lower = run.text[0].islower() and not LABEL.match(run.text)
    is_prose = last.width > _SHORTEST_PROSE * last.height
    if line.opens_stack:
        is_new_column = line.column != before.column or (is_lower and _step(run, last) > _SHORTEST_PROSE)
        if not (is_new_column and is_prose) or (ends_sentence and not is_lower) or run.text.isupper():
            return False
    is_above = last.is_above(run)
    if not (is_above or line.opens_stack):
        return False
    step = _step(last, run) if is_above else 0
    is_close = step <= _WIDER_STEP * spacing.step
    is_alike = last.height < _OTHER_SIZE * run.height and run.height < _OTHER_SIZE * last.height
    if is_lower and not ends_sentence:
        if BROKEN_WORD.search(last.text[-2:]):
            return is_close or step < _WIDEST_STEP
        if _is_full(before, run):
            widest = _WIDEST_STEP if is_alike else _SKEWED_STEP
            return is_close or (is_prose and step < widest and not last.text.endswith(")"))
        is_nearly_full = last.right - before.left > _NEARLY_FULL * (before.right - before.left)
        return is_close and is_alike and is_nearly_full and not last.text.endswith(")")
    if not _is_full(before, run):
        return False
    is_flush = spacing.parts_paragraphs and before.right - last.right < _SPACE * last.height
    is_open = _OPEN_ENDED.search(last.text[-6:]) or (is_flush and last.text[-1].isalpha() and step > 0)
    if is_open and is_prose and step < _SKEWED_STEP:
        return True
    if not (is_close and is_alike):
        return False
    if ends_sentence and not is_lower:
        is_indented = run.left - last.left > _INDENT * run.height and not LABEL.match(last.text)
        return is_prose and spacing.parts_paragraphs and not is_indented
    return is_prose or (spacing.parts_paragraphs and (last.text[-1] + run.text[0]).isalpha())
