"""What stands between a name and its abbreviation, and belongs to neither: a citation or a possessive."""

import re
from functools import cache

from supergram.legal.glossary.abbreviation_wording import Wording, any_of, wording

_LONGEST_CITATION = 70
_DIGIT = re.compile(r"\d")
_ACT_NUMBER = r"(?:\([A-Z][\w, ]{1,14}\)\s)?(?:[Nn][or°º.]{1,3}\s?\d|\d{1,4}/\d{2}|\d{2,4}/\d)"
_STATUTE_BOOK = r"(?:\d+\s[A-Z]{2,3}\s|(?:\d+\s)?(?:[A-Z]\.){2,4},?\s)[\s§]*\d"  # "5 CFR 2", "S.C. 1996"
# Numbers, signs and short words, such as "c." and "EC", up to the end.
_REST = r"(?:[\W\d]|[^\W\d]{1,3}+(?![^\W\d]))*+$"
_ASIDE = r"\s\((?=[^()]*\d)[^()]*\s[^()]*\)$"  # "(OJ L 176, p. 1)"


def without_citation(words: str, language: str) -> str:
    """Drops the end of "Seed Act, 7 U.S.C. 1551" and of "Seed Regulation (EU) No 12/2031"."""
    if not _DIGIT.search(words, max(0, len(words) - 12)):
        return words
    tail = _tail(language).search(words, max(0, len(words) - _LONGEST_CITATION))
    return words[: tail.start()] if tail else words


@cache
def _tail(language: str) -> re.Pattern[str]:
    cues = wording(language)
    provision = rf"(?:§+|(?i:{any_of(cues.provisions)})\.?)\s?\d"
    date = rf"(?:(?:{any_of(cues.signed)})\s\D{{0,30}})?(?:\d\d?\.?\s\w{{3,10}}|\w{{3,10}}\s\d\d?,)\s\d{{4}}"
    citation = rf"(?:(?:{any_of(cues.links)})\s)?(?:{_ACT_NUMBER}|{_STATUTE_BOOK}|{provision}|{date})"
    return re.compile(rf",?\s{citation}{_REST}|{_ASIDE}")


def without_possessives(short: str, long: str, cues: Wording) -> tuple[str, str]:
    """After a plural, the ending of "PCB's" is a plural too, and stays."""
    name = _without(cues.possessives, long)
    is_plural = name == long and any(word.endswith(cues.plurals) for word in long.split())
    return short if is_plural else _without(cues.possessives, short), name


def _without(endings: tuple[str, ...], word: str) -> str:
    return next((word[: -len(ending)] for ending in endings if word.lower().endswith(ending)), word)
