"""Joins lines, and mends the words that were broken at their ends, by the document's own spellings."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

from supergram.language.data import grammar, supported_languages

BROKEN_WORD = re.compile(r"\w[-‐\xad]$")

_BREAK = "\r"
_BROKEN = re.compile(rf"\b(\w++)[-‐]{_BREAK}(?=(\w+))")
_SOFT_BREAK = re.compile(rf"\xad{_BREAK}?")
_TIGHT_BREAK = re.compile(rf"(?<=\w/){_BREAK}")
_SPELLING = re.compile(r"\w+(?:[-‐]\w+)*")
_HYPHEN = re.compile("[-‐]")
_SHORTEST_PART = 3
_ODDS = 3


def join_lines(paragraphs: list[list[str]]) -> str:
    text = _SOFT_BREAK.sub("", "\n".join(map(_BREAK.join, paragraphs)))
    if _BROKEN.search(text):
        text = _BROKEN.sub(_Spellings(text).mend, text)
    return _TIGHT_BREAK.sub("", text).replace(_BREAK, " ")


@cache
def _before_hanging_hyphens() -> frozenset[str]:
    """As in "short- and long-term". The language is not known yet."""
    return frozenset(
        word for code in supported_languages() for word in grammar(code, "after_hanging_hyphen").split()
    )


class _Spellings:
    def __init__(self, text: str) -> None:
        text = text.lower()
        breaks = _BROKEN.findall(text)
        self._words = Counter[str]()
        self._compounds = Counter[tuple[str, str]]()
        for spelling, count in Counter(_SPELLING.findall(text)).items():
            parts = _HYPHEN.split(spelling)
            self._words.update(dict.fromkeys(parts, count))
            self._compounds.update(dict.fromkeys(pairwise(parts), count))
        self._words.subtract(half for halves in breaks for half in halves)
        self._heads = {head for head, _ in self._compounds}
        # A word processor seldom breaks words, and then every hyphen at a line's end is a real one.
        solid = sum(self._words[head + tail] > self._compounds[head, tail] for head, tail in breaks)
        hyphenated = sum(self._words[head + tail] < self._compounds[head, tail] for head, tail in breaks)
        self._breaks_words = hyphenated < _ODDS * (solid + 1)
        self._has_broken_a_word = solid > 0

    def mend(self, broken: re.Match[str]) -> str:
        start, rest = broken.groups()
        head, tail = start.lower(), rest.lower()
        solid, hyphenated = self._words[head + tail], self._compounds[head, tail]
        if solid or hyphenated:
            return start if solid > hyphenated else f"{start}-"
        if rest in _before_hanging_hyphens():
            return f"{start}- "
        if not (start + rest).isalpha() or start[-1].isupper() != rest[0].isupper():
            return f"{start}-"
        is_word = len(tail) > _SHORTEST_PART and self._words[tail] > 0
        is_head = len(head) >= _SHORTEST_PART and (head in self._heads or self._words[head] > 0)
        is_compound = is_word and (is_head or not self._has_broken_a_word)
        return f"{start}-" if is_compound or not self._breaks_words else start
