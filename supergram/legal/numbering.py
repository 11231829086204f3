"""Tells an act's own run of headings from contents, quotations and tables, by their numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

_ROMAN = re.compile(r"(?=.)c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_LONGEST_CONTENTS_ENTRY = 200
_LONGEST_LONE_JUMP = 50


class Heading(NamedTuple):
    """A line that looks like a heading. For "4a", `first` and `last` are 4; for "5 to 8", 5 and 8."""

    start: int
    number: str
    first: int
    last: int
    is_quoted: bool = False
    starts_anew: bool = False


def roman_value(numeral: str) -> int | None:
    if not _ROMAN.fullmatch(numeral := numeral.lower()):
        return None
    digits = [_ROMAN_DIGITS[digit] for digit in numeral]
    return sum(-digit if digit < following else digit for digit, following in pairwise([*digits, 0]))


def without_contents(headings: list[Heading]) -> list[Heading]:
    """Drops a first run of headings that stand close together, if the numbers then start again."""
    numbers = [heading.number for heading in headings]
    if len(numbers) < 4 or numbers[0] not in numbers[2:]:
        return headings
    again = numbers.index(numbers[0], 2)
    listed, repeated = headings[:again], headings[again : 2 * again]
    is_repeated = 2 * len(set(numbers[:again]) & set(numbers[again:])) > again
    if is_repeated and _spacing(listed) < min(_LONGEST_CONTENTS_ENTRY, _spacing(repeated)):
        return headings[again:]
    return headings


def _spacing(headings: list[Heading]) -> float:
    return median([after.start - before.start for before, after in pairwise(headings)] or [0])


def own_run(headings: Sequence[Heading]) -> list[Heading]:
    """The headings that count up from the first. Others interrupt the count, which resumes after them."""
    continues = [False, *(follows(before, after) for before, after in pairwise(headings))]
    if all(continues[1:]):
        return [heading for heading in headings if not heading.is_quoted]
    # For each number, the last place where the count could resume after it: 8.1 and 9 both follow 8.
    resumes_at = {h.first - (not _is_inserted(h)): at for at, h in enumerate(headings) if not continues[at]}
    run: list[Heading] = []
    for at, heading in enumerate(headings):
        if heading.is_quoted:
            continue
        if run and not (continues[at] and headings[at - 1] is run[-1]):
            step = heading.first - run[-1].last
            is_next = follows(run[-1], heading)
            if (continues[at] or not is_next) and resumes_at.get(run[-1].last, -1) > at:
                continue
            is_continued = at + 1 < len(headings) and continues[at + 1]
            if not is_next and (step <= 0 or (step > _LONGEST_LONE_JUMP and not is_continued)):
                continue
        run.append(heading)
    return run


def follows(before: Heading, after: Heading) -> bool:
    step = after.first - before.last
    return (
        step == 1
        or (after.starts_anew and not after.is_quoted)
        or (step == 0 and after.number != before.number and _is_inserted(after))
    )


def _is_inserted(heading: Heading) -> bool:
    """As 4a, 2.1 and IIa are, unlike 4, II and B."""
    return len(heading.number) > 1 and not (heading.number.isdigit() or roman_value(heading.number))
