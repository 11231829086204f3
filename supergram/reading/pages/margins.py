"""Finds running headers, footers, page numbers and watermarks."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from supergram.reading.label_styles import HEADING, LABEL
from supergram.reading.pages.geometry import Page, Row, text_of

_DEEPEST = 4  # rows from the edge
_SET_OFF = 1.6  # text heights from a running row's baseline to the body's
_NEARBY = 2  # pages, since left and right pages may differ
_DRIFT = 12  # points, since scanned pages do not line up
_NEARLY_ALL = 0.8
_MANY_PAGES = 5

_LETTERS = re.compile(r"[^\W\d_]+")
_OUTER_NUMBER = re.compile(r"^\d{1,5}(?= |$)|(?<= )\d{1,5}$")
# These need no second page to be known.
_CERTAIN = re.compile(
    r"[-–— ]*(?:(?i:page|seite|pagina|página) )?(?:\d{1,4}|[ivx]{1,5})"
    r"(?: ?(?:/|of|sur|von|van|de) ?\d+)?[-–— ]*"
    r"|(?=.*\b[LC] \d+ ?/ ?\d).{0,30}"
    r"(?:Official Journal|Journal officiel|Amtsblatt|Publicatieblad|Diario Oficial)"
    r".{0,60}|.{0,9}ELI: http\S+.{0,9}"
)
_Places = dict[Hashable, dict[int, float]]


def strip_margins(pages: list[Page]) -> list[str]:
    """Removes the running rows from the pages, and returns their texts."""
    places: _Places = defaultdict(dict)
    for number, page in enumerate(pages):
        for rows in page.layers:
            for side in (1, -1):
                for row in rows[::side][:_DEEPEST]:
                    for key in _keys(row, number, side):
                        places[key].setdefault(number, row[0].baseline)
    removed: list[str] = []
    for number, page in enumerate(pages):
        for rows in page.layers:
            for side in (1, -1):
                inwards = rows[::side]
                depth = _depth(inwards, number, side, places, len(pages))
                removed += map(text_of, inwards[:depth])
                rows[:] = inwards[depth:][::side]
    return removed


def _keys(row: Row, number: int, side: int) -> Iterator[Hashable]:
    """What a running row shares with its like: its words in any order, or a number that counts pages."""
    text = text_of(row)
    if HEADING.fullmatch(text):
        return
    if text.endswith((".", ";", ":")) or (LABEL.match(text) and len(_LETTERS.findall(text)) > 3):
        yield side, text  # a sentence
        return
    yield side, tuple(sorted(_LETTERS.findall(text)))
    if len(row) > 1:
        for outer in _OUTER_NUMBER.findall(text):
            yield side, int(outer) - number


def _depth(inwards: list[Row], number: int, side: int, places: _Places, page_count: int) -> int:
    depth = 0
    for index, row in enumerate(inwards[:_DEEPEST]):
        baseline, height = row[0].baseline, max(run.height for run in row)
        seen = [places[key] for key in _keys(row, number, side)]
        recurs = any(
            other != number and other in pages and abs(pages[other] - baseline) < _DRIFT
            for pages in seen
            for other in range(number - _NEARBY, number + _NEARBY + 1)
        )
        if not (recurs or (not depth and _CERTAIN.fullmatch(text_of(row)))):
            break
        is_set_off = all(
            abs(inner[0].baseline - baseline) > _SET_OFF * height for inner in inwards[index + 1 : index + 2]
        )
        if is_set_off or any(len(pages) >= max(_MANY_PAGES, _NEARLY_ALL * page_count) for pages in seen):
            depth = index + 1
    return depth
