"""From an offset in a legal text to the provision that holds it."""

import re
from bisect import bisect_right
from functools import cached_property
from operator import itemgetter

from supergram.legal.labels import Levels, labelled_lines
from supergram.legal.outline import Outline, opens_with_provision, outline, recitals
from supergram.legal.wording import LINE_START, SPACE, any_of

_DIVISION = re.compile(
    rf"{LINE_START}{any_of('division')}{SPACE}+(?:\d[\d.]*+[a-zA-Z]?|[IVXL]+[a-z]?(?:\.\d+)?|[A-Z]+|premier)"
    rf"(?:{SPACE}+{any_of('inserted')})?\.?(?:{SPACE}*$|{SPACE}+[^\sa-zà-ÿ(\d][^\n]*+(?<![.,;:])(?<![.,;:]\r)$)",
    re.MULTILINE,
)
# A point is over when its line ends in punctuation and no dash or lower-case word carries it on.
# In Canada, a term's translation may follow.
_POINT_END = re.compile(
    rf"[.;,](?<!\d\.)(?<!\s\w\.)(?:{SPACE}\([^\d\n]{{2,120}}\))?{SPACE}*\n\s*+(?![-–—•▼►])"
)
_UNPUNCTUATED_LINES = re.compile(r"(?:\n[^\n]{0,200}+(?<![.,;:\]])(?<![.,;:\]]\r)(?=\n)){1,8}")
_SENTENCE_END = re.compile(r"[.)\]]\s*\n")
_LINE_BREAK = re.compile("\n")
_START = itemgetter(0)


class Provisions:
    """The provisions of one text, named in English whatever its language. Parses only what is asked for."""

    def __init__(self, text: str) -> None:
        self._text = text if "\n" in text else text.replace("\r", "\n")
        # Positions are those of the line break before a line, so one less than offsets.
        self._shift = -1
        if opens_with_provision(self._text):
            self._text, self._shift = "\n" + self._text, 0
        # Each stretch is searched once, however many offsets are asked for in it.
        self._labels: dict[int, tuple[list[int], list[Levels], list[int]]] = {}
        self._firsts: dict[tuple[re.Pattern[str], int], int] = {}

    def at(self, offset: int) -> str | None:
        """Such as "Article 6(1)(a)", "Section 4(2)", "Recital 26" or "Annex II". None outside provisions."""
        return self._at(offset + self._shift)

    def _at(self, offset: int) -> str | None:
        if not 0 <= offset < len(self._text) - 1:
            return None
        parts = self._outline if self._outline and offset >= self._outline[0][0] else self._recitals
        index = bisect_right(parts, offset, key=_START)
        start, name = parts[index - 1] if index else (0, None)
        if name is None or not name.startswith(("Article", "Section")):
            return name
        end = parts[index][0]
        if start not in self._labels:
            breaks = [match.start() for match in _LINE_BREAK.finditer(self._text, start, end)]
            self._labels[start] = *labelled_lines(self._text, start, end), [*breaks, end]
        starts, opened, breaks = self._labels[start]
        at = bisect_right(starts, offset) - 1
        levels = opened[at]
        number = bisect_right(breaks, offset)
        line, line_end = breaks[number - 1], breaks[number]
        if line > starts[at]:
            is_last = at + 1 == len(starts)
            following = end if is_last else starts[at + 1]
            if name.startswith("Section") and self._is_note(line, following, starts[at]):
                return self._at(following) if line_end == following else None
            if is_last and self._first_break(_DIVISION, starts[at] + 1, end) <= line:
                return None
            if levels and self._first_break(_POINT_END, starts[at], following) <= line:
                levels = levels[:1] if levels[0].kind[0] == "1" else ()
        return name + "".join([f"({level.name})" for level in levels])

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
    def _outline(self) -> Outline:
        return outline(self._text)

    @cached_property
    def _recitals(self) -> Outline:
        return recitals(self._text, self._outline[0][0] if self._outline else len(self._text))
