"""Puts the runs of a column in reading order, as lines, and sets its footnotes apart."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from operator import attrgetter

from supergram.reading.label_styles import LABEL
from supergram.reading.pages.geometry import Row, Run, usual_height

# In text heights.
_CELL_GAP = 1.2
_WIDEST_SPACE = 4
_EVEN = 0.25
_ABOVE_NOTES = 1.5

_SMALL_PRINT = 0.93
_NOTE_MARK = re.compile(r"(?:\(\S{1,3}\)|\[\d{1,3}\]|\d{1,3}|[*†‡]+)(?: |$)")
_NUMBER = re.compile(r"\d{1,4}")


def split_notes(rows: list[Row], body_height: float) -> tuple[list[Row], list[Row]]:
    """Footnotes are the small print at a column's foot, from its first mark on."""
    start = len(rows)
    while start and usual_height(rows[start - 1]) < _SMALL_PRINT * body_height:
        start -= 1
    for index in range(start, len(rows)):
        first = rows[index][0]
        is_set_off = index == start > 0 and (
            first.baseline - rows[index - 1][0].baseline > _ABOVE_NOTES * body_height
        )
        if first.opens_note or (is_set_off and len(rows[index]) <= 2 and _NOTE_MARK.match(first.text)):
            return rows[:index], rows[index:]
    return rows, []


def lines_of(rows: list[Row]) -> Iterator[Run]:
    """Each line of prose, and each line of a table's cell."""
    edge = max((row[-1].right for row in rows), default=0)
    for strip in _strips(rows):
        if len(strip) == 1:
            yield strip[0]
            continue
        level: Row = []
        for run in strip:
            if level and not (run.is_level_with(level[-1]) and run.left >= level[-1].left):
                yield from _cells(level, edge)
                level = []
            level.append(run)
        yield from _cells(level, edge)


def _strips(rows: list[Row]) -> Iterator[list[Run]]:
    """Row by row, but in the file's own order where it climbs to the right, as it does to a new cell."""
    placed = sorted(((run, at) for at, row in enumerate(rows) for run in row), key=lambda pair: pair[0].order)
    climbs = [0] * len(rows)
    for (before, lower), (run, upper) in pairwise(placed):
        if upper < lower and run.left >= before.right:
            climbs[upper] += 1
            climbs[lower] -= 1
    held: list[Run] = []
    for row, open_climbs in zip(rows, accumulate(climbs), strict=True):
        if open_climbs:
            held += row
        else:
            yield sorted(held + row, key=attrgetter("order")) if held else row
            held = []


def _cells(level: Row, edge: float) -> Iterator[Run]:
    line, *rest = level
    is_stretched = _is_stretched(level, edge)
    for run in rest:
        gap = run.left - line.right
        is_label = LABEL.fullmatch(line.text) or _NUMBER.fullmatch(line.text)
        if is_stretched or is_label or gap < _CELL_GAP * run.height:
            line = replace(
                line,
                text=f"{line.text}{' ' * (gap > 0.1 * run.height)}{run.text}".strip(),
                right=max(line.right, run.right),
                height=run.height if len(run.text) > len(line.text) else line.height,
                has_hanging_label=line.has_hanging_label or bool(is_label and not is_stretched),
            )
        else:
            yield line
            line = run
    yield line


def _is_stretched(level: Row, edge: float) -> bool:
    """A justified line reaches the edge, with gaps that are all alike and nothing but words between."""
    words = level[1:] if len(level) > 2 and LABEL.fullmatch(level[0].text) else level
    gaps = [(after.left - run.right) / run.height for run, after in pairwise(words)]
    if not gaps or edge - level[-1].right > level[-1].height or max(gaps) > _WIDEST_SPACE:
        return False
    is_even = max(gaps) - min(gaps) < _EVEN * max(1, *gaps)
    return is_even and sum(" " in run.text for run in words) <= len(words) // 3
