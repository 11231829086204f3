"""The codes and names by which people say what language a column or a file is in."""

import re
from functools import cache

from supergram.language.data import grammar, supported_languages

# Not all of ISO 639, since a column headed `id`, `no` or `to` seldom holds a language.
_OTHER_CODES = ("ar", "ca", "ja", "ko", "la", "nb", "ru", "tr", "uk", "zh")
_HEAD = re.compile(r"(\w+?)(?:[-_][a-z]{2}|[-_]\d\d\d?| ?\([\w ]+\))?")


def names_of(language: str) -> list[str]:
    return [language, *grammar(language, "names").split()]


def language_of_head(head: str) -> str | None:
    """`fr` for a column headed "FR", "fr-CA", "fra" or "French (Canada)"."""
    match = _HEAD.fullmatch(head.strip().lstrip("\ufeff").lower())
    return _codes().get(match[1]) if match else None


@cache
def _codes() -> dict[str, str]:
    return {name: code for code in (*_OTHER_CODES, *supported_languages()) for name in names_of(code)}
