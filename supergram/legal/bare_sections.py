"""Sections that only a number marks, as in "4 (1) The Minister may", and the clauses of contracts."""

import re
from bisect import bisect_left
from itertools import islice, pairwise

from supergram.legal.numbering import Heading, follows, own_run, without_contents
from supergram.legal.wording import LINE_START, OPENING_QUOTES, SPACE, any_of

_BARE = (
    r"\n(?=\d|.\.\d)((?:([A-Z])\.(?=\d\d))?+(\d{1,4}+)(?:[A-Z]{0,2}\.\d+)*+[A-Z]{0,2})%s"
    rf"(?:{any_of('range')}{SPACE}(\d{{1,4}})[.\d]*{SPACE})?(?=\(1\)|[A-ZÀ-Þ\[{OPENING_QUOTES}*])"
)
BARE_SECTION = re.compile(_BARE % f"(?:{SPACE}++|(?=[A-Z][a-z]|\\(1\\)))")
DOTTED_SECTION = re.compile(_BARE % rf"\.(?:—|{SPACE}++)")
_CLAUSE = re.compile(_BARE % rf"\.?{SPACE}++")
_SENTENCE = re.compile(r"\n.*(?:\n\(1\)|\n.{40,}[.:—]\s*\n|[.,:;\]—]\s*\n|\n\(?a\))")
_CAPITALS = re.compile(rf"{LINE_START}\W{{0,2}}[A-Z]{{2}}")
LEGAL = re.compile(rf"{any_of('legal')}\b")
_CONTRACT = re.compile(any_of("contract"))
_CITATION = re.compile(any_of("citation"))
_OPENING_CHARACTERS = 3000
_LONGEST_CONTENTS = 40_000
_LONGEST_QUOTED_SCHEDULE, _MOST_QUOTED_HEADINGS = 60_000, 30
_FEW, _MANY = 3, 10
_YEARS = range(1800, 2100)

Run = tuple[list[Heading], int]  # and where its last section ends


def bare_sections(text: str, stops: list[int], named: list[Heading]) -> Run:
    """`stops` are where a body may end. `named` are the headings that have a word, such as "Article"."""
    opening = text[:_OPENING_CHARACTERS]
    is_contract = not named and _CONTRACT.search(opening) and not _CITATION.search(opening)
    bare = _sections(
        text, _CLAUSE if is_contract else BARE_SECTION, stops, named[0].start if named else len(text)
    )
    before = bare[0][0].start if bare[0] else len(text)
    if (
        len(named) < _FEW
        and DOTTED_SECTION.search(text, 0, before)
        and _CITATION.search(text, 0, _LONGEST_CONTENTS)
    ):
        return max(bare, _sections(text, DOTTED_SECTION, stops, before), key=lambda run: len(run[0]))
    return bare


def is_in_capitals(text: str, start: int) -> bool:
    return bool(_CAPITALS.match(text, start))


def _sections(text: str, pattern: re.Pattern[str], stops: list[int], before: int) -> Run:
    """A table of contents ends in the names of the schedules, and the sections then begin again."""
    end = 0
    for _ in range(_FEW):
        if not (first := pattern.search(text, end, before)):
            break
        headings, end = _until_stop(text, pattern, stops, first.start())
        if len(headings) > 1 and headings[0].first in _YEARS and headings[1].first < headings[0].first:
            del headings[0]  # "2007 No. 311"
        run = own_run(without_contents(_with_quoted(text, headings)))
        if run and _are_sections(text, run):
            return run, end
        if end > _LONGEST_CONTENTS or not _CITATION.search(text, end, _LONGEST_CONTENTS):
            break
    return [], len(text)


def _until_stop(text: str, pattern: re.Pattern[str], stops: list[int], start: int) -> Run:
    """Schedules can be far longer than the act, so they are not searched."""
    headings: list[Heading] = []
    for end in (*stops[bisect_left(stops, start) :], len(text)):
        headings += map(_heading, pattern.finditer(text, start, end))
        start = end
        if not headings or not _goes_on(text, pattern, headings, end):
            break
    return headings, end


def _with_quoted(text: str, headings: list[Heading]) -> list[Heading]:
    """Numbers that break the count after "insert—" belong to another act, until the count resumes."""
    marked, own = headings[:1], headings[0] if headings else None
    for heading in headings[1:]:
        assert own
        is_announced = text[max(heading.start - 2, 0) : heading.start].rstrip().endswith("—")
        goes_on = marked[-1].is_quoted and follows(marked[-1], heading)
        is_quoted = (is_announced or goes_on) and not follows(own, heading)
        marked.append(heading._replace(is_quoted=True) if is_quoted else heading)
        own = own if is_quoted else heading
    return marked


def _goes_on(text: str, pattern: re.Pattern[str], headings: list[Heading], stop: int) -> bool:
    """Whether a stop was only mentioned, or heads a schedule that an amendment quotes."""
    if not is_in_capitals(text, stop):
        following = pattern.search(text, stop, stop + _OPENING_CHARACTERS)
        return bool(following and follows(headings[-1], _heading(following)))
    if pattern is not DOTTED_SECTION or len(headings) < _MANY:
        return False
    last = own_run(without_contents(headings))[-1]
    later = islice(pattern.finditer(text, stop, stop + _LONGEST_QUOTED_SCHEDULE), _MOST_QUOTED_HEADINGS)
    pairs = pairwise([Heading(stop, "", 0, 0), *map(_heading, later)])
    return any(after.first == last.last + 1 != before.last + 1 for before, after in pairs)


def _are_sections(text: str, run: list[Heading]) -> bool:
    """Dates and lists open lines with numbers too, but do not count up in legal sentences."""
    opening = run[:_MANY]
    counts_up = 2 * sum(map(follows, opening, opening[1:])) >= len(opening) - (opening[0].first == 1)
    return (
        counts_up
        and any(_SENTENCE.match(text, heading.start) for heading in opening)
        and bool(LEGAL.search(text, 0, opening[-1].start + _OPENING_CHARACTERS))
    )


def _heading(match: re.Match[str]) -> Heading:
    number, part, first, last = match.groups()
    value = int(first) + 100 * (ord(part) - ord("A")) if part else int(first)
    return Heading(match.start(), number, value, int(last) if last else value)
