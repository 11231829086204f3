"""Glyphs inside words whose font does not say what they are. Most are ligatures, which a dictionary tells."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from supergram.language.data import supported_languages
from supergram.reading.pages.geometry import Page

_FIRST_MARK, _LAST_MARK = 0xF0000, 0xFFFFD  # a plane for private use
_MARKS = f"{chr(_FIRST_MARK)}-{chr(_LAST_MARK)}"
_MARK = re.compile(f"[{_MARKS}]")
_WORD = re.compile(rf"(?:[^\W\d_]|[{_MARKS}])+")
_NO_LETTER = " "  # The reading of a quotation mark, a dash or a bullet.
# What a glyph may be, and how usual that is.
_READINGS = {
    **dict.fromkeys(("fi", "fl", "ff", "ffi", "ffl"), 2),
    **dict.fromkeys(("ft", "fj", "ti", "tt", "tti", "tf", "Th"), 1),
    _NO_LETTER: 0,
}
_AS_CODED = 3  # A code that is a letter may well be the right one.
_SHORTEST_EVIDENCE = 3  # Some ligature makes a word of almost any one letter.
_UNKNOWN = "\ufffd"
_LOST = _UNKNOWN * 3  # in the place of a word
_SHARED_CODES = ("\x00", _UNKNOWN)  # A font may give these for many glyphs.


class UnmappedGlyphs:
    """Each glyph of a document has a mark, which stands for it until all its words have been seen."""

    def __init__(self) -> None:
        self._marks: dict[tuple[bytes, str], str] = {}
        self._codes: dict[str, str] = {}

    def mark(self, font: bytes, code: str) -> str:
        mark = self._marks.setdefault((font, code), chr(min(_FIRST_MARK + len(self._marks), _LAST_MARK)))
        self._codes[mark] = code
        return mark

    def spell_out(self, pages: list[Page]) -> list[int]:
        """Replaces the marks, and gives the numbers of the pages on which a word had to be left out."""
        if not self._codes:
            return []
        runs = [
            (number, run)
            for number, page in enumerate(pages, 1)
            for rows in page.layers
            for row in rows
            for run in row
        ]
        marked = [(number, run) for number, run in runs if not run.text.isascii() and _MARK.search(run.text)]
        marked_words = _words(run.text for _, run in marked)
        spellings = _Speller(marked_words, self._codes, [run.text for _, run in runs]).spellings()
        damaged = set()
        for number, run in marked:
            if any(spellings.get(word) == _LOST for word in _WORD.findall(run.text)):
                damaged.add(number)
            text = _WORD.sub(lambda word: spellings.get(word[0], word[0]), run.text)
            run.text = " ".join(text.split()) or _UNKNOWN
        return sorted(damaged)


def _words(texts: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(set(" ".join(texts).split()))))


class _Speller:
    def __init__(self, words: set[str], codes: dict[str, str], whole_text: list[str]) -> None:
        self._codes = codes
        self._marked = {word: marks for word in words if (marks := codes.keys() & set(word))}
        self._whole_text = whole_text
        self._evidence: dict[str, list[str]] = defaultdict(list)
        for word, (mark, *others) in self._marked.items():
            if not others and len(word) >= _SHORTEST_EVIDENCE:
                self._evidence[mark].append(word)

    @cached_property
    def _dictionary(self) -> Mapping[str, float]:
        """Not loaded for a document whose only marks are signs that stand alone."""
        return _best_dictionary({word.casefold() for word in _words(self._whole_text)})

    def spellings(self) -> dict[str, str]:
        """Of each marked word. One that cannot be told is lost as a whole, or "lter" would be a term."""
        agreed = {
            ord(mark): reading
            for mark, words in self._evidence.items()
            if self._codes[mark] not in _SHARED_CODES and (reading := self._reading(mark, words))
        }
        # These explain most of their words one by one, which a missing "é" would not.
        varied = {
            mark
            for mark, words in self._evidence.items()
            if 2 * sum(bool(self._reading(mark, [word])) for word in words) >= len(words)
        }
        return {word: self._spelled(word.translate(agreed), varied) for word in self._marked}

    def _spelled(self, word: str, varied: set[str]) -> str:
        for mark in sorted(set(_MARK.findall(word))):
            reading = self._reading(mark, [word]) if mark in varied else None
            if not (reading or len(word) < _SHORTEST_EVIDENCE or self._codes[mark].isalpha()):
                return _LOST
            word = word.replace(mark, reading or self._as_drawn(mark))
        return word

    def _reading(self, mark: str, words: list[str]) -> str | None:
        """What makes known words of most of them, unless another reading is as good."""
        code = self._codes[mark]
        readings = _READINGS | ({code: _AS_CODED} if code.isalpha() else {})
        (known, usual, best), runner_up, *_ = sorted(
            (
                (sum(self._is_known(word.replace(mark, reading)) for word in words), usual, reading)
                for reading, usual in readings.items()
            ),
            reverse=True,
        )
        if 2 * known <= len(words) or runner_up[:2] == (known, usual):
            return None
        return self._as_drawn(mark) if best == _NO_LETTER else best

    def _as_drawn(self, mark: str) -> str:
        code = self._codes[mark]
        return code if code.isprintable() or code.isspace() else _UNKNOWN

    def _is_known(self, text: str) -> bool:
        return "Th" not in text[1:] and all(word in self._dictionary for word in text.casefold().split())


def _best_dictionary(words: set[str]) -> Mapping[str, float]:
    """The common words of the language that has most of these. The large lists hold fragments too."""
    import wordfreq

    languages = sorted(wordfreq.available_languages("small").keys() & supported_languages())

    def fit(dictionary: Mapping[str, float]) -> float:
        """Every list has some English words, so the rarer count for less."""
        return math.fsum(wordfreq.freq_to_zipf(dictionary[word]) for word in dictionary.keys() & words)

    dictionaries = (wordfreq.get_frequency_dict(language, "small") for language in languages)
    return max(dictionaries, key=fit)
