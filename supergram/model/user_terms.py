"""The terms of --known-terms or --exclude, each for one language or for all."""

import re
from dataclasses import dataclass
from functools import lru_cache

ANY_LANGUAGE = "und"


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
        return lists if lists.keys() - {ANY_LANGUAGE} else lists.get(ANY_LANGUAGE, [])


@lru_cache(maxsize=256)
def primary_language(code: str) -> str | None:
    """`en` for `en-GB` or `eng`. IATE files a term that all languages share under `mul`."""
    primary = re.split("[-_]", code.strip().lower())[0]
    if primary in ("", "mul", "und"):
        return None
    if re.fullmatch("[a-z]{3}", primary):
        from langcodes import Language

        return Language.get(primary).language
    return primary
