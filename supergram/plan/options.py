"""From options as users give them to checked Settings."""

import math
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import numpy as np

from supergram.language.data import supported_languages
from supergram.methods import METHODS
from supergram.methods.blend.embedding import load_model
from supergram.methods.rule_features import FEATURES
from supergram.model.arguments import wrong_type
from supergram.model.errors import UsageError
from supergram.model.ruleset import RuleSet
from supergram.model.settings import DEFAULT_METHOD, SCOPES, TERM_LISTS, Settings
from supergram.plan.given_lists import references_from, user_terms_from, words_from

_METHOD_OPTIONS = {
    "reference": "PATH: documents from another field, or an earlier result, to contrast with",
    "weights": "three numbers of 0 or more that sum to 1, such as 0.4,0.4,0.2",
    "rules": "FILE: the rules that `supergram train` wrote",
    "model": "NAME_OR_FOLDER: an embedding model",
}
_MODEL_NAME = re.compile(r"\w[\w.-]*(?:/[\w.-]+)?")
_WORD_LISTS = ("stop_words", "invalid_words", "add_stop_words", "add_invalid_words")
_LANGUAGES = ("language", "source_language")
_PLAIN_OPTIONS: dict[tuple[tuple[type, ...], str], tuple[str, ...]] = {
    ((str,), "a string"): ("method", "scope", *_LANGUAGES, "id_pattern", "text_field", "id_field"),
    ((int,), "a whole number of 1 or more"): ("min_frequency", "max_candidates", "batch_size"),
    ((int, float), "a number"): ("min_score", "max_rejected"),
    ((bool, int), "True or False"): ("no_verb_edges", "all_versions", "occurrences", "definitions"),
}


def settings_from(**options: Any) -> Settings:
    """Take options as users give them: None for a default, and a word list as a path or as words."""
    return with_model_checked(described_settings(**options))


def with_model_checked(settings: Settings) -> Settings:
    """Loads the model, if there is one, so that a bad one fails before any work."""
    if settings.model:
        load_model(settings.model)
    return settings


def described_settings(**options: Any) -> Settings:
    """As `settings_from`, where nothing is to be ranked: the model need not be at hand."""
    known = [field.name for field in fields(Settings)]
    if unknown := sorted(set(options) - set(known)):
        raise UsageError(f"Unknown option {unknown[0]!r}. The options are {', '.join(known)}.")
    given = {name: _plain(name, value) for name, value in options.items() if value is not None}
    for name in given.keys() & _LANGUAGES:
        given[name] = given[name].lower()
    for name in given.keys() & _WORD_LISTS:
        given[name] = words_from(given[name], name)
    for name in given.keys() & TERM_LISTS:
        given[name] = user_terms_from(given[name], name, given.get("method", DEFAULT_METHOD))
    converters: dict[str, Callable[[Any], Any]] = {
        "reference": references_from,
        "weights": _weights,
        "rules": _rules,
        "model": _model,
    }
    for name, convert in converters.items():
        if name in given:
            given[name] = convert(given[name])
    _check(settings := Settings(**given))
    return settings


def updated_settings(stored: dict[str, Any], **options: Any) -> Settings:
    """What `to_json` gave, with the options that are given now. A new method drops what it cannot use."""
    given = {name: value for name, value in options.items() if value is not None}
    info = METHODS.get(given.get("method", stored["method"]))
    unused = _METHOD_OPTIONS.keys() - set(info.needs + info.takes if info else ())
    unused |= {"min_score"} if given.get("method", stored["method"]) != stored["method"] else set()
    unused |= {"id_pattern"} if given.get("all_versions") else set()
    return settings_from(**{name: value for name, value in stored.items() if name not in unused} | given)


def _check(settings: Settings) -> None:
    _check_choice("method", settings.method, METHODS)
    _check_choice("scope", settings.scope, SCOPES)
    _check_language(settings)
    if settings.source_language:
        _check_choice("--source-language", settings.source_language, supported_languages())
    for name in ("min_frequency", "max_candidates", "batch_size"):
        value = getattr(settings, name)
        if value is not None and (not isinstance(value, int) or value < 1):
            raise UsageError(f"{flag(name)} must be a whole number of 1 or more, not {value!r}.")
    if settings.min_score is not None and not math.isfinite(settings.min_score):
        raise UsageError(f"--min-score must be a finite number, not {settings.min_score!r}.")
    if settings.max_rejected is not None and not 0 <= settings.max_rejected <= 1:
        raise UsageError(f"--max-rejected must be a share from 0 to 1, not {settings.max_rejected!r}.")

    _check_method_options(settings)
    try:
        re.compile(settings.id_pattern or "")
    except re.error as error:
        raise UsageError(f"--id-pattern is not a regular expression: {error}.") from None
    if settings.id_pattern and settings.all_versions:
        raise UsageError("--id-pattern tells versions apart, and --all-versions keeps them all. Drop one.")


def _check_language(settings: Settings) -> None:
    if settings.language is None or settings.language in supported_languages():
        return
    if not re.fullmatch("[a-z]{2,3}", settings.language):
        raise UsageError(f"--language takes an ISO 639-1 code, such as fr, not {settings.language!r}.")
    if settings.stop_words is None:
        raise UsageError(
            f"Supergram has no data for the language {settings.language!r}, only for "
            f"{', '.join(supported_languages())}. Pass --stop-words FILE with its function words."
        )


def _check_method_options(settings: Settings) -> None:
    info = METHODS[settings.method]
    for name, what in _METHOD_OPTIONS.items():
        if getattr(settings, name) and name not in info.needs + info.takes:
            users = [method for method, other in METHODS.items() if name in other.needs + other.takes]
            raise UsageError(
                f"--method {settings.method} does not use {flag(name)}. It is for {', '.join(users)}."
            )
        if name in info.needs and not getattr(settings, name):
            raise UsageError(f"--method {settings.method} needs {flag(name)} {what}.")
    weights = settings.weights
    if weights is not None and not (
        len(weights) == 3 and min(weights) >= 0 and abs(sum(weights) - 1) < 0.011
    ):
        raise UsageError(f"--weights must be {_METHOD_OPTIONS['weights']}, not {weights}.")
    if weights and settings.reference and not weights[1]:
        raise UsageError("--reference is for relevance, and --weights gives that none.")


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


def _weights(weights: str | Iterable[float]) -> tuple[float, ...]:
    try:
        return tuple(map(float, weights.split(",") if isinstance(weights, str) else weights))
    except (TypeError, ValueError):
        raise UsageError(f"--weights must be {_METHOD_OPTIONS['weights']}, not {weights!r}.") from None


def _model(given: str | os.PathLike[str]) -> str | None:
    """A folder's path is made absolute, so that an update finds it from anywhere. "" means no model."""
    if not isinstance(given, str | os.PathLike):
        raise wrong_type("model", "a model's name or the path of its folder", given)
    if given == "":
        return None
    if isinstance(given, str) and _MODEL_NAME.fullmatch(given) and not os.path.exists(given):
        return given
    return os.path.abspath(os.path.expanduser(given))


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
