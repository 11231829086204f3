"""The house's terms: what `--terms` approves and deprecates, and what the acts of `--against` define."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from supergram.arrays.ranges import bounds_of
from supergram.methods.decisions import merged
from supergram.model.decision import ACCEPTED, DEPRECATED, Decision, pairs_in
from supergram.model.settings import DEFAULT_METHOD
from supergram.reading.term_lists import read_list_rows
from supergram.store.tables import Tables
from supergram.termbase.exports.entries import citation_of
from supergram.termbase.matching import Matcher


class Listed(NamedTuple):
    """Terms that share a `concept`, which is a file's path and a number, mean the same."""

    term: str
    language: str | None
    is_deprecated: bool
    concept: tuple[str, int | str]
    definition: str = ""
    use_instead: str = ""


class House:
    def __init__(self, paths: Iterable[str], against: Sequence[Tables]) -> None:
        self.terms: list[Listed] = []
        self.against = against
        decided = []
        for path in paths:
            rows = read_list_rows(path)
            if any(row.concept or row.decision is None for row in rows):
                self.terms += (
                    Listed(
                        row.term,
                        row.language,
                        bool(row.decision),
                        (path, row.concept or row.term),
                        row.definition,
                        row.use_instead,
                    )
                    for row in rows
                )
            else:
                decided += [(path, row) for row in rows]
        for decision in merged(decided, DEFAULT_METHOD):
            self.terms += _listed(decision, decided[0][0])
        self._languages: dict[str, Language] = {}

    def of(self, language: str) -> "Language":
        if language not in self._languages:
            self._languages[language] = Language(self, language)
        return self._languages[language]


def _listed(decision: Decision, path: str) -> list[Listed]:
    if decision.decision not in (ACCEPTED, DEPRECATED):
        return []
    concept, is_deprecated = (
        (path, f"{decision.language} {decision.use_instead or decision.term}"),
        decision.decision == DEPRECATED,
    )
    own = Listed(
        decision.spelling,
        decision.language,
        is_deprecated,
        concept,
        decision.definition,
        decision.use_instead,
    )
    return [
        own,
        *(Listed(term, code, is_deprecated, concept) for code, term in pairs_in(decision.equivalents)),
    ]


class Language:
    """The house's terms in one language. A term with no language is in all."""

    def __init__(self, house: House, language: str) -> None:
        self._house, self._language = house, language
        self.terms = [one for one in house.terms if one.language in (None, language)]
        self.matcher = Matcher([one.term for one in self.terms], language)
        self._order = np.argsort(self.matcher.groups, kind="stable")
        self._bounds = bounds_of(np.bincount(self.matcher.groups))

    def group(self, number: int) -> list[Listed]:
        """The terms of one of the matcher's groups."""
        rows = (
            self._order[self._bounds[number] : self._bounds[number + 1]] if number >= 0 else self._order[:0]
        )
        return [self.terms[row] for row in rows.tolist()]

    @cached_property
    def approved(self) -> dict[tuple[str, int | str], list[str]]:
        """By concept."""
        found = defaultdict(list)
        for one in self.terms:
            if not one.is_deprecated:
                found[one.concept].append(one.term)
        return dict(found)

    @cached_property
    def in_force(self) -> dict[int, list[dict[str, Any]]]:
        """The rows of `definitions` of the acts in force, by the key of their term."""
        rows = [
            row | {"citation": citation_of(row)}
            for tables in self._house.against
            for row in tables.definitions.filter(pc.field("language") == self._language).to_pylist()
        ]
        found = defaultdict(list)
        for key, row in zip(
            Matcher([row["term"] for row in rows], self._language).term_keys.tolist(), rows, strict=True
        ):
            found[key].append(row)
        return dict(found)
