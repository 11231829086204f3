"""An ordered list of rules that say which candidates are terms, and its JSON file."""

import json
import operator
import os
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from supergram.model.errors import UsageError

Columns = Mapping[str, NDArray[Any]]
Mask = NDArray[np.bool_]

FORMAT_VERSION = 1
_TESTS = {"<=": operator.le, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}
_WORDS = {"<=": "is at most", ">=": "is at least", "=": "is", "!=": "is not"}


@dataclass(frozen=True)
class Condition:
    """A number compared by `<=` or `>=`, or a string compared by `=` or `!=`."""

    feature: str
    operator: str
    value: float | str

    def holds(self, columns: Columns) -> Mask:
        if self.feature not in columns:
            raise UsageError(f"The rules use an unknown feature, {self.feature!r}. Train them again.")
        column = columns[self.feature]
        if len(column) and isinstance(self.value, str) != (column.dtype.kind in "OU"):
            raise UsageError(
                f"The rules cannot compare {self.feature} with {self.value!r}. Train them again."
            )
        return np.asarray(_TESTS[self.operator](column, self.value), dtype=bool)

    def describe(self, names: Mapping[str, str]) -> str:
        value = f'"{self.value}"' if isinstance(self.value, str) else f"{self.value:g}"
        return f"{names.get(self.feature, self.feature)} {_WORDS[self.operator]} {value}"


@dataclass(frozen=True)
class Rule:
    """`terms` and `others` count the training candidates for which it was the first rule to fire."""

    conditions: tuple[Condition, ...]
    terms: int
    others: int

    @property
    def score(self) -> float:
        """Laplace's precision, (terms + 1) / (terms + others + 2), which is never 0."""
        return (self.terms + 1) / (self.terms + self.others + 2)

    def fires(self, columns: Columns) -> Mask:
        return np.all([condition.holds(columns) for condition in self.conditions], axis=0)


@dataclass(frozen=True)
class RuleSet:
    """A candidate is a term if all the conditions of any rule hold."""

    rules: tuple[Rule, ...]

    @property
    def features(self) -> set[str]:
        return {condition.feature for rule in self.rules for condition in rule.conditions}

    def apply(self, columns: Columns) -> tuple[NDArray[np.float64], Mask]:
        """Each candidate's score, from the first rule that fires or else 0, and whether any fires."""
        scores = np.zeros(len(next(iter(columns.values()), ())))
        for rule in reversed(self.rules):
            scores[rule.fires(columns)] = rule.score
        return scores, scores > 0

    def describe(self, names: Mapping[str, str] | None = None) -> list[str]:
        """One sentence for each rule. `names` gives words to use in place of the features' names."""
        return [
            f"A term if {' and '.join(condition.describe(names or {}) for condition in rule.conditions)}"
            f" (right for {rule.terms:,} of {rule.terms + rule.others:,})."
            for rule in self.rules
        ]

    def to_json(self) -> dict[str, Any]:
        rules = [{**asdict(rule), "conditions": list(map(asdict, rule.conditions))} for rule in self.rules]
        return {"format_version": FORMAT_VERSION, "rules": rules}

    @classmethod
    def from_json(cls, data: object) -> "RuleSet":
        version, rules = _fields(data, "format_version", "rules")
        if version != FORMAT_VERSION:
            raise UsageError(f"the format version is {version!r}, not {FORMAT_VERSION}")
        if not isinstance(rules, list):
            raise UsageError("`rules` is not a list")
        return cls(tuple(map(_rule, rules)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "RuleSet":
        try:
            return cls.from_json(json.loads(Path(path).read_bytes()))
        except OSError as error:
            cause = error.strerror or str(error)
        except UsageError as error:
            cause = str(error)
        except (ValueError, RecursionError) as error:
            cause = f"not JSON ({error})"
        raise UsageError(f"{path}: {cause}. Give a file that `supergram train` wrote.")


def _fields(data: object, *names: str) -> list[Any]:
    if not isinstance(data, dict) or not data.keys() >= set(names):
        raise UsageError(f"expected an object with the fields {', '.join(names)}")
    return [data[name] for name in names]


def _rule(data: object) -> Rule:
    conditions, terms, others = _fields(data, "conditions", "terms", "others")
    if not isinstance(conditions, list) or not conditions:
        raise UsageError("a rule has no list of conditions")
    if not all(type(count) is int and 0 <= count <= sys.maxsize for count in (terms, others)):
        raise UsageError("a rule's `terms` and `others` must be whole numbers of 0 or more")
    return Rule(tuple(map(_condition, conditions)), terms, others)


def _condition(data: object) -> Condition:
    feature, test, value = _fields(data, "feature", "operator", "value")
    is_number = type(value) in (int, float) and abs(value) <= sys.float_info.max
    allowed = ("<=", ">=") if is_number else ("=", "!=") if isinstance(value, str) else ()
    if not isinstance(feature, str) or test not in allowed:
        raise UsageError(f"`{feature} {test} {value!r}` is not a condition")
    return Condition(feature, test, float(value) if is_number else value)
