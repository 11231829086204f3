"""The options of an extraction, shared by the library, the transforms and the command line."""

import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from supergram.arguments import items_of, strings_of, wrong_type
from supergram.errors import UsageError
from supergram.languages import supported_languages
from supergram.methods import DEFAULT_METHOD, METHODS
from supergram.reading.document import Document, Fields
from supergram.reading.references import Reference, references_from
from supergram.rules.features import FEATURES
from supergram.rules.ruleset import RuleSet
from supergram.user_terms import UserTerms

SCOPES = ("corpus", "document")
_METHOD_OPTIONS = {
    "reference": "PATH: documents from another field, or an earlier result, to contrast with",
    "weights": "three numbers of 0 or more that sum to 1, such as 0.4,0.4,0.2",
    "rules": "FILE: the rules that `supergram train` wrote",
}
_WORD_LISTS = ("stop_words", "invalid_words", "add_stop_words", "add_invalid_words")
_TERM_LISTS = ("known_terms", "exclude")
_NO_TERMS = UserTerms()
_PLAIN_OPTIONS: dict[tuple[tuple[type, ...], str], tuple[str, ...]] = {
    ((str,), "a string"): ("method", "scope", "language", "id_pattern", "text_field", "id_field"),
    ((int,), "a whole number of 1 or more"): ("min_frequency", "max_candidates", "batch_size"),
    ((int, float), "a number"): ("min_score", "max_rejected"),
    ((bool, int), "True or False"): ("no_verb_edges", "all_versions", "occurrences"),
}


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
    known_terms: UserTerms = _NO_TERMS
    exclude: UserTerms = _NO_TERMS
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
        values |= {name: values[name].to_json() for name in _TERM_LISTS}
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
        given = {name: _plain(name, value) for name, value in options.items() if value is not None}
        if "language" in given:
            given["language"] = given["language"].lower()
        for name in given.keys() & _WORD_LISTS:
            given[name] = _word_list(given[name], name)
        for name in given.keys() & _TERM_LISTS:
            given[name] = UserTerms.from_option(given[name], name, unless=name == "exclude")
        for name, convert in (("reference", _references), ("weights", _weights), ("rules", _rules)):
            if name in given:
                given[name] = convert(given[name])
        return cls(**given)


def flag(name: str) -> str:
    """The command line's name for a setting."""
    return "--" + name.replace("_", "-")


def _check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"Unknown {name} {value!r}. Choose one of: {', '.join(choices)}.")


def _plain(name: str, value: Any) -> Any:
    """The value as JSON holds it, if its type is right. A number may be NumPy's."""
    value = value.item() if isinstance(value, np.generic) else value
    for (kinds, wanted), names in _PLAIN_OPTIONS.items():
        if name in names and (
            not isinstance(value, kinds) or (isinstance(value, bool) and bool not in kinds)
        ):
            raise wrong_type(name, wanted, value)
    return value


def _word_list(words: Any, name: str) -> tuple[str, ...]:
    from supergram.reading.word_lists import read_word_list

    listed = read_word_list(words) if isinstance(words, str | os.PathLike) else words
    return strings_of(listed, name, "a path or a list of strings")


def _references(given: Any) -> tuple[Reference, ...]:
    return references_from(list(map(_reference, given if isinstance(given, list | tuple) else [given])))


def _reference(given: Any) -> Any:
    if isinstance(given, str | os.PathLike | Reference | Document) or hasattr(type(given), "documents"):
        return given
    texts = list(items_of(given, "A reference", "a path, a Result or a list of texts"))
    for text in texts:
        if not isinstance(text.text if isinstance(text, Document) else text, str):
            raise wrong_type("A text of the reference", "a string or a Document of one", text)
    return texts


def _weights(weights: str | Iterable[float]) -> tuple[float, ...]:
    try:
        return tuple(map(float, weights.split(",") if isinstance(weights, str) else weights))
    except (TypeError, ValueError):
        raise UsageError(f"--weights must be {_METHOD_OPTIONS['weights']}, not {weights!r}.") from None


def _rules(given: RuleSet | dict[str, Any] | str | os.PathLike[str]) -> RuleSet:
    if not isinstance(given, RuleSet | dict | str | os.PathLike):
        raise wrong_type("rules", "the path of what `supergram train` wrote", given)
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
