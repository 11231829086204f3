"""The options of an extraction, shared by the library, the transforms and the command line."""

import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from supergram.errors import UsageError
from supergram.languages import supported_languages
from supergram.methods import DEFAULT_METHOD, METHODS
from supergram.reading.document import Fields
from supergram.reading.references import Reference, references_from
from supergram.rules.features import FEATURES
from supergram.rules.ruleset import RuleSet

SCOPES = ("corpus", "document")
_METHOD_OPTIONS = {
    "reference": "PATH: documents from another field, or an earlier result, to contrast with",
    "weights": "three numbers of 0 or more that sum to 1, such as 0.4,0.4,0.2",
    "rules": "FILE: the rules that `supergram train` wrote",
}
_WORD_LISTS = ("stop_words", "invalid_words", "add_stop_words", "add_invalid_words")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checked at construction. Word lists are held as words, so that workers need no files."""

    method: str = DEFAULT_METHOD
    scope: str = "corpus"
    language: str | None = None
    min_frequency: int | None = None
    min_score: float | None = None
    max_candidates: int = 1_000_000
    stop_words: tuple[str, ...] | None = None
    invalid_words: tuple[str, ...] | None = None
    add_stop_words: tuple[str, ...] = ()
    add_invalid_words: tuple[str, ...] = ()
    reference: tuple[Reference, ...] = ()
    weights: tuple[float, ...] | None = None
    rules: RuleSet | None = None
    known_terms: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    no_verb_edges: bool = False
    all_versions: bool = False
    id_pattern: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    occurrences: bool = True
    max_rejected: float | None = None
    batch_size: int = 4 << 20

    def __post_init__(self) -> None:
        _check_choice("method", self.method, METHODS)
        _check_choice("scope", self.scope, SCOPES)
        self._check_language()
        for name in ("min_frequency", "max_candidates", "batch_size"):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < 1):
                raise UsageError(f"{flag(name)} must be a whole number of 1 or more, not {value!r}.")
        if self.min_score is not None and not math.isfinite(self.min_score):
            raise UsageError(f"--min-score must be a finite number, not {self.min_score!r}.")
        if self.max_rejected is not None and not 0 <= self.max_rejected <= 1:
            raise UsageError(f"--max-rejected must be a share from 0 to 1, not {self.max_rejected!r}.")

        self._check_method_options()
        try:
            re.compile(self.id_pattern or "")
        except re.error as error:
            raise UsageError(f"--id-pattern is not a regular expression: {error}.") from None
        if self.id_pattern and self.all_versions:
            raise UsageError(
                "--id-pattern tells versions apart, and --all-versions keeps them all. Drop one."
            )

    def _check_language(self) -> None:
        if self.language is None or self.language in supported_languages():
            return
        if not re.fullmatch("[a-z]{2,3}", self.language):
            raise UsageError(f"--language takes an ISO 639-1 code, such as fr, not {self.language!r}.")
        if self.stop_words is None:
            raise UsageError(
                f"Supergram has no data for the language {self.language!r}, only for "
                f"{', '.join(supported_languages())}. Pass --stop-words FILE with its function words."
            )

    def _check_method_options(self) -> None:
        entry = METHODS[self.method]
        for name, what in _METHOD_OPTIONS.items():
            if getattr(self, name) and name not in entry.needs + entry.takes:
                users = [method for method, other in METHODS.items() if name in other.needs + other.takes]
                raise UsageError(
                    f"--method {self.method} does not use {flag(name)}. It is for {', '.join(users)}."
                )
            if name in entry.needs and not getattr(self, name):
                raise UsageError(f"--method {self.method} needs {flag(name)} {what}.")
        weights = self.weights
        if weights is not None and not (
            len(weights) == 3 and min(weights) >= 0 and abs(sum(weights) - 1) < 0.011
        ):
            raise UsageError(f"--weights must be {_METHOD_OPTIONS['weights']}, not {weights}.")
        if weights and self.reference and not weights[1]:
            raise UsageError("--reference is for relevance, and --weights gives that none.")

    @classmethod
    def updated(cls, stored: dict[str, Any], **options: Any) -> "Settings":
        """What `to_json` gave, with the options that are given now. A new method drops what it cannot use."""
        given = {name: value for name, value in options.items() if value is not None}
        entry = METHODS.get(given.get("method", stored["method"]))
        unused = _METHOD_OPTIONS.keys() - set(entry.needs + entry.takes if entry else ())
        unused |= {"min_score"} if given.get("method", stored["method"]) != stored["method"] else set()
        unused |= {"id_pattern"} if given.get("all_versions") else set()
        return cls.from_options(
            **{name: value for name, value in stored.items() if name not in unused} | given
        )

    def to_json(self) -> dict[str, Any]:
        """What `from_options` takes back."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["reference"] = [reference.path for reference in self.reference]
        values["rules"] = self.rules and self.rules.to_json()
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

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
        if isinstance(given.get("language"), str):
            given["language"] = given["language"].lower()
        for name in given.keys() & _WORD_LISTS:
            given[name] = _word_list(given[name])
        for name in given.keys() & {"known_terms", "exclude"}:
            given[name] = _term_list(given[name], unless=name == "exclude", language=given.get("language"))
        for name, convert in (("reference", references_from), ("weights", _weights), ("rules", _rules)):
            if name in given:
                given[name] = convert(given[name])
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


def _term_list(
    terms: str | os.PathLike[str] | Iterable[str], unless: bool, language: str | None
) -> tuple[str, ...]:
    """A file of decisions serves as either list: a row whose verdict is `unless` is left out."""
    if isinstance(terms, str | os.PathLike):
        from supergram.reading.term_lists import read_term_list

        terms = [listed.term for listed in read_term_list(terms, language) if listed.verdict is not unless]
    return tuple(sorted(set(terms)))


def _weights(weights: str | Iterable[float]) -> tuple[float, ...]:
    try:
        return tuple(map(float, weights.split(",") if isinstance(weights, str) else weights))
    except (TypeError, ValueError):
        raise UsageError(f"--weights must be {_METHOD_OPTIONS['weights']}, not {weights!r}.") from None


def _rules(given: RuleSet | dict[str, Any] | str | os.PathLike[str]) -> RuleSet:
    rules = (
        given
        if isinstance(given, RuleSet)
        else RuleSet.from_json(given)
        if isinstance(given, dict)
        else RuleSet.load(given)
    )
    if unknown := sorted(set(rules.features) - FEATURES.keys()):
        raise UsageError(f"--rules: there is no feature {unknown[0]!r}. Train the rules again.")
    return rules
