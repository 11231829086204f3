"""Definitions that are known by their place: the items after a lead-in, or in an article of definitions."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from supergram.legal.glossary.definition_heads import Head, line_start, quoted_terms
from supergram.legal.glossary.definition_labels import is_later, labels_at, shape_of
from supergram.legal.glossary.definition_wording import Wording
from supergram.legal.provisions import Provisions

_LONGEST_OPENER = 200  # after its cue
_LONGEST_UNBOUNDED = 20_000
_LONGEST_NUMBER = 30  # on the line before a heading
_LINES_BEFORE_ITEMS = 3
_MOST_WORDS = 10
_LINE = re.compile(r"\S[^\n]*")
_BEFORE_COLON = re.compile(r"(?P<term>[^\s:][^:;\n]{0,100}?)(?: ?:|(?<=\w) [–—](?: |$))(?P<rest>[^\S\n]*\S)?")
_LEAD_IN = re.compile(r"\s+([^\n]{1,200}:)(?=[^\S\n]*\n)")
_FIRST_LETTER = re.compile(r"\s*\(?a\)")
_CLOSED = tuple(".;,:)]—")


class Opener(NamedTuple):
    """A lead-in or a heading, whose line runs from `start` to `end`. Its items lie before `limit`."""

    start: int
    end: int
    limit: int
    is_heading: bool


def find_openers(
    text: str, cues: list[tuple[int, int]], wording: Wording, provisions: Provisions
) -> list[Opener]:
    openers: list[Opener] = []
    last_end = article_end = 0
    lead_in = -1
    for at, _ in cues:
        if at < last_end or (end := text.find("\n", at, at + _LONGEST_OPENER)) < 0:
            continue
        start, last_end = line_start(text, at), end
        is_heading = bool(wording.heading.fullmatch(text, start, end))
        if is_heading and end >= article_end and (extent := _article_after(text, start, end, provisions)):
            openers.append(Opener(start, end, article_end := extent, is_heading=True))
            if words := _LEAD_IN.match(text, end):  # Under such a heading, any words will do.
                last_end, lead_in = words.end(), len(openers)
                openers.append(Opener(words.start(1), words.end(), extent, is_heading=False))
        elif not is_heading and wording.opener.search(text, start, end):
            if lead_in >= 0:
                openers[lead_in] = openers[lead_in]._replace(limit=min(openers[lead_in].limit, start))
            _, limit = provisions.extent(end - 2) or (0, end + _LONGEST_UNBOUNDED)
            lead_in = len(openers)
            openers.append(Opener(start, end, limit + 1, is_heading=False))
    return openers


def _article_after(text: str, start: int, end: int, provisions: Provisions) -> int | None:
    """Where the article with this heading ends. In a contract, clause 1 goes on through 1.1 and 1.2."""
    extent, before = provisions.extent(end), provisions.extent(start - 1)
    if not extent or start - extent[0] > _LONGEST_NUMBER:
        return None
    if before and before != extent and before[0] >= start - 2 and (headed := provisions.place(start - 1)):
        while (place := provisions.place(extent[1] + 1)) and place.number.startswith(f"{headed.number}."):
            extent = provisions.extent(extent[1] + 1) or extent
    return extent[1] + 1


def item_heads(text: str, opener: Opener, wording: Wording, stressed: dict[int, int]) -> Iterator[Head]:
    """`stressed` gives the end of what the markup sets off, by its start."""
    for start, end, label in _items(text, opener):
        owned = wording.owned_item.match(text, start, end) if label and not opener.is_heading else None
        if quoted := wording.quoted_item.match(text, start, end) or owned:
            if not wording.not_after.match(text, quoted.end()) and (
                not opener.is_heading or quoted.end() < end
            ):
                yield Head(quoted.start("terms"), quoted.end(), quoted_terms(quoted))
        elif start in stressed and not (label and opener.is_heading):
            yield Head(start, stressed[start], (text[start : stressed[start]].strip(" .,:—–"),))
        elif head := _unquoted(text, start, end, opener, wording, label):
            yield head


def _unquoted(text: str, start: int, end: int, opener: Opener, wording: Wording, label: str) -> Head | None:
    colon = _BEFORE_COLON.match(text, start, end)
    shapes = wording.in_article if opener.is_heading else wording.items
    matches = [colon if colon and (colon["rest"] or not opener.is_heading) else None]
    matches += [shape.match(text, start, end) for shape in shapes]
    # In an unlabelled entry, a colon more often opens its sub-paragraphs.
    for match in filter(
        None, matches if label else sorted(filter(None, matches), key=lambda one: one.end("term"))
    ):
        term = match["term"].strip()
        is_plain = not (wording.not_a_term.search(term) or wording.clause.search(term))
        if is_plain and len(term.split()) <= _MOST_WORDS and not wording.verb.search(f" {term}"):
            return Head(match.start("term"), match.end("term"), wording.names(term))
    return None


def _is_heading(text: str, line: re.Match[str]) -> bool:
    return not line[0].rstrip().endswith(_CLOSED) and not _FIRST_LETTER.match(text, line.end())


def _items(text: str, opener: Opener) -> Iterator[tuple[int, int, str]]:
    """The start and end of each one's first line, after its label, and that label."""
    own = labels_at(text, opener.start)[0]
    first_lines = islice(
        _LINE.finditer(text, opener.end, opener.limit), _LINES_BEFORE_ITEMS if opener.is_heading else 1
    )
    first = next(filter(None, (labels_at(text, line.start())[0] for line in first_lines)), "")
    shape, last, before = shape_of(first), "", ":"
    if not opener.is_heading and own and shape == shape_of(own) and is_later(own, first):
        return
    for line in _LINE.finditer(text, opener.end, opener.limit):
        label, start = labels_at(text, line.start())
        if shape_of(label) != shape:
            if label and not opener.is_heading and shape_of(label) == shape_of(own) and is_later(own, label):
                return
        elif is_later(last, label) if label else before.endswith(_CLOSED) and not _is_heading(text, line):
            last = label
            yield start, line.start() + len(line[0].rstrip()), label
        before = line[0][-8:].rstrip()
