"""The parts and numbered paragraphs of an annex or a schedule, from its text."""

import re

from supergram.legal.numbering import Heading, own_run
from supergram.legal.places import Place
from supergram.legal.wording import DIVISION_NAME, LINE_START, SPACE, TITLE_OR_END, any_of, division_name

_DIVISION = re.compile(rf"{LINE_START}{DIVISION_NAME}{TITLE_OR_END}", re.MULTILINE)
_ARTICLE = re.compile(rf"{LINE_START}{any_of('article')}{SPACE}+(\d{{1,4}}){TITLE_OR_END}", re.MULTILINE)
_PARAGRAPH = re.compile(
    rf"\n{SPACE}*+((\d{{1,3}})[A-Z]?(?:\.\d{{1,3}})*+)(?:\.—|\.?{SPACE}++)(?=[(‘“\"]|[^\W\d])"
)
# Numbers that mostly do not count up are the rows of tables, or belong to several lists.
_LEAST_IN_RUN = 0.9

Subdivisions = list[tuple[int, Place]]


def subdivide(text: str, annex: Place, start: int, end: int) -> Subdivisions:
    """Where each stretch starts, at the line break before it. What is in doubt stays undivided."""
    parts = _divisions(text, annex, start, end)
    ends = [*(start for start, _ in parts[1:]), end]
    found: Subdivisions = []
    last = 0
    for (first, place), stop in zip(parts, ends, strict=True):
        found.append((first, place))
        if run := _paragraphs(text, first, stop, last):
            found += [(heading.start, place._replace(labels=(heading.number,))) for heading in run]
            last = run[-1].last
    return found


def _divisions(text: str, annex: Place, start: int, end: int) -> Subdivisions:
    """Those of the kind that comes first, or the articles of a treaty, if no name stands twice."""
    articles = [(match.start(), f"Article {match[1]}") for match in _ARTICLE.finditer(text, start + 1, end)]
    headings = [(match.start(), division_name(match)) for match in _DIVISION.finditer(text, start + 1, end)]
    headings = [one for one in headings if one[1].split()[0] == headings[0][1].split()[0]]
    for found in (articles, headings):
        if len(found) > (found is articles) and len({name for _, name in found}) == len(found):
            return [(start, annex), *((at, annex._replace(divisions=(name,))) for at, name in found)]
    return [(start, annex)]


def _paragraphs(text: str, start: int, end: int, last: int) -> list[Heading]:
    """They count from 1, or on from the `last` of the part before."""
    matches = _PARAGRAPH.finditer(text, start + 1, end)
    headings = [Heading(match.start(), match[1], int(match[2]), int(match[2])) for match in matches]
    run = own_run(headings)
    return run if run and run[0].first in (1, last + 1) and len(run) >= _LEAST_IN_RUN * len(headings) else []
