"""How far a definition holds: "in this Act", "for the purposes of this section"."""

from bisect import bisect_right
from functools import cached_property

from supergram.legal.glossary.definition_heads import Head, line_start
from supergram.legal.glossary.definition_wording import Wording
from supergram.legal.places import Place
from supergram.legal.provisions import DIVISION, Provisions
from supergram.legal.wording import division_name

WHOLE_ACT = "act"
_LONGEST_GAP = 600
_LONGEST_HEADING = 80


class Reaches:
    """Asked for each definition in turn, since a list's lead-in holds for all of it."""

    def __init__(self, text: str, wording: Wording, provisions: Provisions) -> None:
        self._text, self._wording, self._provisions = text, wording, provisions
        self._end = 0  # of the definition before
        self._list: tuple[Place | None, str | None] = (None, None)  # Its lead-in's place, and its reach

    def of(self, head: Head, end: int) -> str | None:
        line = line_start(self._text, head.start)
        own = self._stated(max(line, min(self._end, head.start)), max(head.body, head.end))
        if head.aside:
            return own
        self._find_lead_in(max(self._end, line - _LONGEST_GAP), line)
        self._end = max(self._end, end)
        (outer, reach), place = self._list, self._provisions.place(head.start - 1)
        is_inside = outer == (
            place and place._replace(labels=place.labels[: len(outer.labels if outer else ())])
        )
        return own or (reach if is_inside else None)

    def _find_lead_in(self, start: int, end: int) -> None:
        """Among the lines since the definition before. Only headings may stand after it."""
        while end > start:
            line = max(self._text.rfind("\n", start, end - 1) + 1, start)
            content = self._text[line:end].rstrip()
            if self._wording.lead_in.search(content) or self._wording.opener.search(content):
                self._list = self._provisions.place(line + len(content) - 2), self._stated(line, end)
                return
            if len(content) > _LONGEST_HEADING and line > start:
                self._list = None, None
                return
            end = line

    def _stated(self, start: int, end: int) -> str | None:
        match = self._wording.reach.search(self._text, start, end)
        if not match or self._provisions.is_quoted(start):
            return None
        kind, place = match.lastgroup or "", self._provisions.place(match.start() - 1)
        if kind == "listed":
            return " ".join(match[kind].split())
        if kind == WHOLE_ACT:
            return kind
        if kind in ("provision", "annex", "paragraph"):
            if not place:
                return kind
            if kind == "annex":
                return place.top
            depth = place.is_attached + (kind == "paragraph")
            return place._replace(labels=place.labels[:depth]).name
        starts, names = self._divisions.get(kind.title(), ([], []))
        index = bisect_right(starts, start)
        name = names[index - 1] if index else kind
        return f"{place.top}, {name}" if place and place.is_attached else name

    @cached_property
    def _divisions(self) -> dict[str, tuple[list[int], list[str]]]:
        found: dict[str, tuple[list[int], list[str]]] = {}
        for match in DIVISION.finditer(self._text):
            name = division_name(match)
            starts, names = found.setdefault(name.split()[0], ([], []))
            starts.append(match.start())
            names.append(name)
        return found
