"""From an offset in a legal text to the provision that holds it."""

import re
from bisect import bisect_right
from functools import cached_property
from operator import itemgetter

from supergram.legal.annexes import Subdivisions, subdivide
from supergram.legal.labels import Levels, labelled_lines
from supergram.legal.outline import Outline, opens_with_provision, outline, recitals
from supergram.legal.places import Place
from supergram.legal.structure import NOTE, RECITAL, SECTION, Structure, Tag
from supergram.legal.tagged_outline import PROVISIONS, TaggedOutline
from supergram.legal.wording import DIVISION_NAME, LINE_START, SPACE, TITLE_OR_END

DIVISION = re.compile(rf"{LINE_START}{DIVISION_NAME}{TITLE_OR_END}", re.MULTILINE)
# A point is over when its line ends in punctuation and no dash or lower-case word carries it on.
# In Canada, a term's translation may follow.
_POINT_END = re.compile(
    rf"[.;,](?<!\d\.)(?<!\s\w\.)(?:{SPACE}\([^\d\n]{{2,120}}\))?{SPACE}*\n\s*+(?![-–—•▼►])"
)
_UNPUNCTUATED_LINES = re.compile(r"(?:\n[^\n]{0,200}+(?<![.,;:\]—])(?<![.,;:\]—]\r)(?=\n)){1,8}")
_SENTENCE_END = re.compile(r"[.)\]]\s*\n")
_LINE_BREAK = re.compile("\n")
_START = itemgetter(0)


class Provisions:
    """The provisions of one text, named in English whatever its language. Parses only what is asked for.

    Markup is believed where there is any. The text is asked only for what that leaves open.
    """

    def __init__(self, text: str, structure: Structure | None = None) -> None:
        self.structure = structure
        self._tags = structure.tags if structure else ()
        self._is_tagged = any(tag.kind in PROVISIONS and tag.label for tag in self._tags)
        self._text = text if "\n" in text else text.replace("\r", "\n")
        # Positions are those of the line break before a line, so one less than offsets.
        self._shift = -1
        if self._is_tagged or opens_with_provision(self._text):
            self._text, self._shift = "\n" + self._text, 0
        # Each stretch is searched once, however many offsets are asked for in it.
        self._labels: dict[int, tuple[list[int], list[Levels], list[int]]] = {}
        self._annexes: dict[int, Subdivisions] = {}
        self._firsts: dict[tuple[re.Pattern[str], int], int] = {}
        self._places: dict[int, Place | None] = {}

    def at(self, offset: int) -> str | None:
        """Such as "Article 6(1)(a)", "Recital 26" or "Annex II, point 3". None outside provisions."""
        place = self.place(offset)
        return place and place.name

    def place(self, offset: int) -> Place | None:
        if offset not in self._places:  # A definition's is asked for by each step that reads it.
            self._places[offset] = self._place(offset + self._shift)
        return self._places[offset]

    def extent(self, offset: int) -> tuple[int, int] | None:
        """The start and end of the article, section or annex around an offset."""
        top = self._top(offset + self._shift)
        return top and (top[1] - self._shift, top[2] - self._shift)

    def unit(self, offset: int) -> Tag | None:
        """The smallest tagged part of a provision around an offset."""
        return self._tagged.at(offset).unit if self._is_tagged else None

    def is_quoted(self, offset: int) -> bool:
        """Whether markup says that this is text for another act."""
        return self._is_tagged and self._tagged.at(offset).is_quoted

    def _top(self, position: int) -> tuple[Place, int, int] | None:
        if not 0 <= position < len(self._text) - 1:
            return None
        if self._is_tagged:
            _, place, tag, *_ = self._tagged.at(position)
            return (place, tag.start, min(tag.end, len(self._text))) if place and tag else None
        note = bisect_right(self._notes, position - self._shift, key=_START)
        if note and position - self._shift < self._notes[note - 1][1]:
            return None
        parts = self._outline if self._outline and position >= self._outline[0][0] else self._recitals
        index = bisect_right(parts, position, key=_START)
        start, place = parts[index - 1] if index else (0, None)
        return place and (place, start, parts[index][0] if index < len(parts) else len(self._text))

    def _place(self, position: int) -> Place | None:
        if not (top := self._top(position)):
            return None
        place, start, end = top
        if place.kind == RECITAL or (
            self._is_tagged and (self._tagged.has_points or self.is_quoted(position))
        ):
            return place
        if place.is_attached:
            if start not in self._annexes:
                self._annexes[start] = subdivide(self._text, place._replace(divisions=()), start, end)
            parts = self._annexes[start]
            index = bisect_right(parts, position, key=_START)
            (start, place), end = parts[index - 1], parts[index][0] if index < len(parts) else end
            if not place.labels:
                return place
        return self._by_labels(place, start, end, position)

    def _by_labels(self, place: Place, start: int, end: int, position: int) -> Place | None:
        if start not in self._labels:
            breaks = [match.start() for match in _LINE_BREAK.finditer(self._text, start, end)]
            labelled = labelled_lines(self._text, start, end, has_entries=place.kind == SECTION)
            self._labels[start] = *labelled, [start, *breaks, end]
        starts, opened, breaks = self._labels[start]
        at = bisect_right(starts, position) - 1
        levels = opened[at]
        number = bisect_right(breaks, position)
        line, line_end = breaks[number - 1], breaks[number]
        if line > starts[at]:
            is_last = at + 1 == len(starts)
            following = end if is_last else starts[at + 1]
            is_guessed = not (self._is_tagged or place.is_attached)
            if is_guessed and place.kind == SECTION and self._is_note(line, following, starts[at]):
                return self._place(following) if line_end == following else None
            if is_guessed and is_last and self._first_break(DIVISION, starts[at] + 1, end) <= line:
                return None
            if levels and self._first_break(_POINT_END, starts[at], following) <= line:
                levels = levels[:1] if levels[0].kind[0] == "1" else ()
        labels = (*place.labels, *[level.written for level in levels])
        return Place(place.kind, place.number, labels, place.divisions)

    def _is_note(self, line: int, following: int, label: int) -> bool:
        """Whether a line is a heading or marginal note, which stands before what it is about."""
        lines = _UNPUNCTUATED_LINES.match(self._text, line, following + 1)
        if not lines or lines.end() != following:
            return False
        return self._text[line + 1].isupper() and bool(_SENTENCE_END.search(self._text, label, line + 1))

    def _first_break(self, pattern: re.Pattern[str], start: int, end: int) -> int:
        """The line break in the pattern's first match from `start`, or else `end`."""
        if (pattern, start) not in self._firsts:
            match = pattern.search(self._text, start, end)
            self._firsts[pattern, start] = self._text.index("\n", match.start()) if match else end
        return self._firsts[pattern, start]

    @cached_property
    def _tagged(self) -> TaggedOutline:
        return TaggedOutline(self._tags)

    @cached_property
    def _outline(self) -> Outline:
        return outline(self._text)

    @cached_property
    def _notes(self) -> list[tuple[int, int]]:
        return [(tag.start, tag.end) for tag in self._tags if tag.kind == NOTE]

    @cached_property
    def _recitals(self) -> Outline:
        return recitals(self._text, self._outline[0][0] if self._outline else len(self._text))
