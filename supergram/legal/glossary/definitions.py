"""The terms that a document defines, each with its definition."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from supergram.legal.glossary.definition_extent import end_of_aside, find_ends
from supergram.legal.glossary.definition_frames import framed_heads, phrased_heads, tagged_heads
from supergram.legal.glossary.definition_heads import Head, in_order, worded_heads
from supergram.legal.glossary.definition_lists import Opener, find_openers, item_heads
from supergram.legal.glossary.definition_reach import Reaches
from supergram.legal.glossary.definition_wording import Wording, wording_of
from supergram.legal.provisions import Provisions
from supergram.legal.structure import STRESS, Structure

# An article of definitions is barren if it has at least so many lines for each that was found, and one more.
_BARREN_LINES, _FEWEST_LINES = 12, 4
# A longer definition says something of its own, whatever it cites.
_LONGEST_REFERENCE = 400
_SPARE_WORDS = 4


class Definition(NamedTuple):
    """`definition` is `text[start:end]`. `refers_elsewhere` if it only points to another act."""

    term: str
    definition: str
    provision: str | None
    start: int
    end: int
    refers_elsewhere: bool
    reach: str | None = None


def find_definitions(text: str, language: str, structure: Structure | None = None) -> list[Definition]:
    return Definitions(text, language, structure).rows


class Definitions:
    """One document's."""

    def __init__(self, text: str, language: str, structure: Structure | None = None) -> None:
        self.provisions = Provisions(text, structure)
        self._text, self._wording = text, wording_of(language)
        self._tags = structure.tags if structure else ()
        # With a break before it the first line is like any other, and every offset is one too high.
        self._lines = "\n" + (text if "\n" in text else text.replace("\r", "\n"))
        self._landmarks = self._wording.landmarks(self._lines)

    @cached_property
    def rows(self) -> list[Definition]:
        """In their order, with a row for each term of those that define several."""
        lines, provisions = self._lines, self.provisions
        heads, asides = self._heads()
        ended = [*zip(heads, find_ends(lines, heads, provisions), strict=True)]
        ended += [(head, end_of_aside(lines, head, provisions)) for head in asides]
        rows, reaches = [], Reaches(lines, self._wording, provisions)
        for head, after in sorted(ended, key=lambda pair: pair[0].start):
            if after > head.body and not self._wording.repealed.match(lines, head.body, after):
                start, end, refers = (
                    head.start - 1,
                    after - 1,
                    _only_refers(lines, head, after, self._wording),
                )
                rest = (
                    self._text[start:end],
                    provisions.at(start),
                    start,
                    end,
                    refers,
                    reaches.of(head, after),
                )
                rows += [Definition(term, *rest) for term in head.terms]
        return rows

    def barren_articles(self) -> list[str]:
        """Those that are headed as definitions, and in which almost none was found."""
        starts, barren = [row.start for row in self.rows], []
        for start, end, limit, is_heading in self._openers:
            heading = is_heading and self._wording.heading.fullmatch(self._lines, start, end)
            if (
                not heading
                or not heading["sure"]
                or not (place := self.provisions.place(end))
                or place.labels[1:]
            ):
                continue
            found = self.rows[bisect_left(starts, start) : bisect_left(starts, limit)]
            taken = sum(text.count("\n") + 1 for text in {row.definition for row in found})
            lines = sum(map(_is_prose, self._lines[end:limit].splitlines()))
            if lines >= _FEWEST_LINES + _BARREN_LINES * taken:
                barren.append(place.top)
        return barren

    @cached_property
    def _openers(self) -> list[Opener]:
        return find_openers(self._lines, self._landmarks.cues, self._wording, self.provisions)

    def _heads(self) -> tuple[list[Head], list[Head]]:
        """Those that follow one another, and the asides. Markup comes first, then wording, then place."""
        lines, wording, (cues, quotes) = self._lines, self._wording, self._landmarks
        tagged = list(tagged_heads(lines, self._tags, wording))
        stressed = {tag.start + 1: tag.end + 1 for tag in self._tags if tag.kind == STRESS}
        guessed = [*worded_heads(lines, self._landmarks, wording), *phrased_heads(lines, cues, wording)]
        items = [head for opener in self._openers for head in item_heads(lines, opener, wording, stressed)]
        guessed += _apart_from([head for head in guessed if not head.doubtful], items)
        heads = in_order(
            lines, [*(head for head in tagged if not head.aside), *_apart_from(tagged, guessed)], wording
        )
        asides = [head for head in tagged if head.aside]
        framed = list(framed_heads(lines, quotes, wording, self.provisions))
        return heads, asides + _apart_from(heads + asides, framed)


def _apart_from(surer: list[Head], heads: list[Head]) -> list[Head]:
    spans = sorted((head.aside or head.start, head.body) for head in surer)

    def is_apart(head: Head) -> bool:
        before = bisect_left(spans, (head.body, 0))
        return not before or spans[before - 1][1] <= (head.aside or head.start)

    return list(filter(is_apart, heads))


def _is_prose(line: str) -> bool:
    """Unlike a heading, a lone label, or what is left of a repealed item."""
    return line.count(" ") > 3 and "[" not in line[:40]


def _only_refers(text: str, head: Head, end: int, wording: Wording) -> bool:
    if head.aside or end - head.body > _LONGEST_REFERENCE or text.find("\n", head.body, end) >= 0:
        return False
    pointer = wording.pointer.search(text, head.start - 1, end)
    if not pointer:
        return False
    restated = text[head.body : pointer.start() + 1].split()
    if len(restated) > len(head.terms[0].split()) + _SPARE_WORDS:
        return False
    act = wording.act.search(text, pointer.end(), end)
    return bool(act and not act["this"] and not wording.addition.search(text, pointer.end(), end))
