"""The options of an extraction, shared by the library, the transforms and the command line."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from supergram.errors import UsageError
from supergram.languages import supported_languages
from supergram.methods import DEFAULT_METHOD, METHODS
from supergram.reading.document import Fields

SCOPES = ("corpus", "document")
_WORD_LISTS = ("stop_words", "invalid_words", "add_stop_words", "add_invalid_words")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checked at construction. Word lists are held as words, so that workers need no files."""

    method: str = DEFAULT_METHOD
    scope: str = "corpus"
    language: str = "en"
    min_frequency: int | None = None
    min_score: float | None = None
    max_candidates: int = 1_000_000
    stop_words: tuple[str, ...] | None = None
    invalid_words: tuple[str, ...] | None = None
    add_stop_words: tuple[str, ...] = ()
    add_invalid_words: tuple[str, ...] = ()
    text_field: str | None = None
    id_field: str | None = None
    occurrences: bool = True
    max_rejected: float | None = None
    batch_size: int = 1 << 20

    def __post_init__(self) -> None:
        _check_choice("method", self.method, METHODS)
        _check_choice("scope", self.scope, SCOPES)
        _check_choice("language", self.language, supported_languages())
        for name in ("min_frequency", "max_candidates", "batch_size"):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < 1):
                raise UsageError(f"{flag(name)} must be a whole number of 1 or more, not {value!r}.")
        if self.min_score is not None and not math.isfinite(self.min_score):
            raise UsageError(f"--min-score must be a finite number, not {self.min_score!r}.")
        if self.max_rejected is not None and not 0 <= self.max_rejected <= 1:
            raise UsageError(f"--max-rejected must be a share from 0 to 1, not {self.max_rejected!r}.")

    @property
    def fields(self) -> Fields:
        return Fields(self.text_field, self.id_field)

    @classmethod
    def from_options(cls, **options: Any) -> "Settings":
        """Take options as users give them: None for a default, and a word list as a path or as words."""
        known = [field.name for field in fields(cls)]
        if unknown := sorted(set(options) - set(known)):
            raise UsageError(f"Unknown option {unknown[0]!r}. The options are {', '.join(known)}.")
        given = {name: value for name, value in options.items() if value is not None}
        for name in given.keys() & _WORD_LISTS:
            given[name] = _word_list(given[name])
        return cls(**given)


def flag(name: str) -> str:
    """The command line's name for a setting."""
    return "--" + name.replace("_", "-")


def _check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"Unknown {name} {value!r}. Choose one of: {', '.join(choices)}.")


def _word_list(words: str | os.PathLike[str] | Iterable[str]) -> tuple[str, ...]:
    from supergram.reading.word_lists import read_word_list

    return tuple(sorted(set(read_word_list(words) if isinstance(words, str | os.PathLike) else words)))
