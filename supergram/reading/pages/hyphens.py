"""Joins lines, and mends the words that were broken at their ends, by the document's own spellings."""

import re
import string
from collections import Counter
from functools import cache
from itertools import filterfalse, pairwise, starmap

from supergram.language.data import grammar, supported_languages

BROKEN_WORD = re.compile(r"\w[-‐\xad]$")

_BREAK = "\r"
# These open with the break and then look behind, since a search for one character is far faster.
_HYPHEN_BREAK = re.compile(rf"{_BREAK}(?<=\w[-‐]{_BREAK})(?=\w)")
_TIGHT_BREAK = re.compile(rf"{_BREAK}(?<=\w/{_BREAK})")
_SOFT_BREAK = re.compile(rf"\xad{_BREAK}?")
_WORD = re.compile(r"\w+")
_SPELLING = re.compile(r"\w+(?:[-‐]\w+)*")
_PUNCTUATION = string.punctuation.encode().translate(None, b"-_")
_PUNCTUATION_TO_SPACE = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_SHORTEST_PART = 3
_ODDS = 3


def join_lines(paragraphs: list[list[str]]) -> str:
    text = _SOFT_BREAK.sub("", "\n".join(map(_BREAK.join, paragraphs)))
    *pieces, last = _HYPHEN_BREAK.split(text)
    if pieces:
        halves = _halves([*pieces, last])
        joints = starmap(_Spellings(text, halves).joint, halves)
        text = "".join(piece[:-1] + joint for piece, joint in zip(pieces, joints, strict=True)) + last
    return _TIGHT_BREAK.sub("", text).replace(_BREAK, " ")


def _halves(pieces: list[str]) -> list[tuple[str, str]]:
    """Of the word that is broken between each piece, which ends in a hyphen, and the next."""
    return [(_first_word(before[-2::-1])[::-1], _first_word(after)) for before, after in pairwise(pieces)]


def _first_word(text: str) -> str:
    return next(_WORD.finditer(text))[0]


def _without_punctuation(text: str) -> str:
    """Only that of ASCII, which is most of it: bytes are translated far faster than text."""
    return text.encode(errors="replace").translate(_PUNCTUATION_TO_SPACE).decode()


@cache
def _before_hanging_hyphens() -> frozenset[str]:
    """As in "short- and long-term". The language is not known yet."""
    return frozenset(
        word for code in supported_languages() for word in grammar(code, "after_hanging_hyphen").split()
    )


class _Spellings:
    def __init__(self, text: str, halves: list[tuple[str, str]]) -> None:
        breaks = [(start.lower(), rest.lower()) for start, rest in halves]
        self._words = Counter(_without_punctuation(text.lower()).split())
        self._compounds = Counter[tuple[str, str]]()
        # Most tokens are plain words, and are counted already.
        punctuated = {token: self._words.pop(token) for token in list(filterfalse(str.isalnum, self._words))}
        for token, count in punctuated.items():
            self._count_apart(token, count)
        self._words.subtract(half for pair in breaks for half in pair)
        self._heads = {head for head, _ in self._compounds}
        # A word processor seldom breaks words, and then every hyphen at a line's end is a real one.
        solid = sum(self._words[head + tail] > self._compounds[head, tail] for head, tail in breaks)
        hyphenated = sum(self._words[head + tail] < self._compounds[head, tail] for head, tail in breaks)
        self._breaks_words = hyphenated < _ODDS * (solid + 1)
        self._has_broken_a_word = solid > 0

    def _count_apart(self, token: str, count: int) -> None:
        for spelling in _SPELLING.findall(token):
            parts = spelling.replace("‐", "-").split("-")
            for part in set(parts):
                self._words[part] += count
            if len(parts) > 1:
                self._compounds.update(dict.fromkeys(pairwise(parts), count))

    def joint(self, start: str, rest: str) -> str:
        """What stands between the halves once they are on one line."""
        head, tail = start.lower(), rest.lower()
        solid, hyphenated = self._words[head + tail], self._compounds[head, tail]
        if solid or hyphenated:
            return "" if solid > hyphenated else "-"
        if rest in _before_hanging_hyphens():
            return "- "
        if not (start + rest).isalpha() or start[-1].isupper() != rest[0].isupper():
            return "-"
        is_word = len(tail) > _SHORTEST_PART and self._words[tail] > 0
        is_head = len(head) >= _SHORTEST_PART and (head in self._heads or self._words[head] > 0)
        is_compound = is_word and (is_head or not self._has_broken_a_word)
        return "-" if is_compound or not self._breaks_words else ""
