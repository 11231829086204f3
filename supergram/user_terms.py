"""The terms of --known-terms or --exclude, each for one language or for all."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from supergram.arguments import strings_of, wrong_type
from supergram.reading.term_lists import is_language_code, primary_language, read_term_list

_ANY_LANGUAGE = "und"
_WANTED = "a path, a list of strings, or a dict from language codes to lists"


@dataclass(frozen=True)
class UserTerms:
    by_language: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.by_language)

    def of(self, language: str) -> list[str]:
        codes = (primary_language(language), None)
        return [term for code, terms in self.by_language if primary_language(code) in codes for term in terms]

    def to_json(self) -> list[str] | dict[str, list[str]]:
        """A plain list where no term has a language."""
        lists = {code: list(terms) for code, terms in self.by_language}
        return lists if lists.keys() - {_ANY_LANGUAGE} else lists.get(_ANY_LANGUAGE, [])

    @classmethod
    def from_option(cls, given: Any, name: str, *, unless: bool) -> "UserTerms":
        """A file of decisions serves as either list: a row whose verdict is `unless` is left out."""
        if isinstance(given, UserTerms):
            return given
        if isinstance(given, str | os.PathLike):
            given = _read(given, unless)
        lists = given if isinstance(given, Mapping) else {_ANY_LANGUAGE: given}
        for code in lists:
            if not isinstance(code, str) or not is_language_code(code):
                raise wrong_type(f"Each key of {name}", "a language code such as fr", code)
        pairs = ((code, strings_of(lists[code], name, _WANTED)) for code in sorted(lists))
        return cls(tuple(pair for pair in pairs if pair[1]))


def _read(path: str | os.PathLike[str], unless: bool) -> dict[str, list[str]]:
    lists = defaultdict(list)
    for listed in read_term_list(path):
        if listed.verdict is not unless:
            lists[listed.language or _ANY_LANGUAGE].append(listed.term)
    return lists
