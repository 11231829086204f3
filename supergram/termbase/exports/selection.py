"""Which terms an export holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Mask
from supergram.language.tokens.normal_forms import comparable
from supergram.methods.decisions import Path
from supergram.model.errors import UsageError
from supergram.model.settings import DEFAULT_METHOD
from supergram.model.user_terms import UserTerms, primary_language
from supergram.plan.given_lists import user_terms_from
from supergram.store.tables import Tables
from supergram.termbase.exports.approval import Approval
from supergram.termbase.exports.concepts import equivalent_definitions
from supergram.termbase.exports.entries import Entry


@dataclass(frozen=True, kw_only=True)
class Selection:
    """By default the accepted terms. `top`, `all` or `decisions` replace that, and the rest narrow it."""

    top: int | None = None
    all: bool = False
    decisions: Path | Sequence[Path] | None = None
    new_only: bool = False
    known_terms: Path | Sequence[Path] | None = None
    since: date | str | None = None
    language: str | None = None
    document: str | None = None

    def __post_init__(self) -> None:
        if self.top is not None and (self.all or self.top < 1):
            raise UsageError("--top takes a number of 1 or more, and does not go with --all.")
        if self.known_terms and not self.new_only:
            raise UsageError("Here --known-terms is for --new-only.")

    def rows(self, result: Tables, approval: Approval | None) -> pa.Table:
        """The main language first, and each list by rank."""
        terms = result.terms
        for column in ("language", "document"):
            if (value := getattr(self, column)) and not len(
                terms := terms.filter(pc.equal(terms[column], value))
            ):
                raise UsageError(f"--{column} {value}: the result has no such list.")
        allowed = approval.holds(terms) if approval else np.ones(len(terms), bool)
        chosen = allowed.copy()
        if self.top:
            chosen &= terms["rank"].to_numpy() <= self.top
        elif not (self.all or self.decisions):
            chosen &= terms["accepted"].to_numpy()
        if self.new_only:
            chosen &= ~self._known(result, terms)
        if self.since:
            chosen &= _among(terms, _changed_since(result, self.since))
        chosen |= allowed & _among(terms, _equivalents_of(result, terms.filter(chosen)))
        return result.main_language_first(terms.filter(chosen))

    def among_unseen(self, result: Tables, entries: list[Entry]) -> list[Entry]:
        """Of the approved terms that the result lacks. They have no rank, no document and no changes."""
        if self.top or self.document or self.since:
            return []
        entries = [entry for entry in entries if self.language in (None, entry.language)]
        if not (self.new_only and entries):
            return entries
        terms = pa.Table.from_pylist(
            [{"language": one.language, "term": one.term, "variants": []} for one in entries]
        )
        stored = user_terms_from(result.run["settings"]["known_terms"], "known_terms", DEFAULT_METHOD)
        listed = self._listed(result) if self.known_terms else stored
        return [
            entry
            for entry, is_known in zip(entries, _among(terms, _pairs(listed)), strict=True)
            if not is_known
        ]

    def _listed(self, result: Tables) -> UserTerms:
        return user_terms_from(self.known_terms, "known_terms", result.run["settings"]["method"])

    def _known(self, result: Tables, terms: pa.Table) -> Mask:
        if self.known_terms:
            return _among(terms, _pairs(self._listed(result)))
        if not result.run["settings"]["known_terms"]:
            raise UsageError("--new-only needs your term base. Pass --known-terms FILE.")
        return terms["known"].to_numpy()


def _pairs(listed: UserTerms) -> list[tuple[str | None, str]]:
    return [(primary_language(code), term) for code, terms in listed.by_language for term in terms]


def _changed_since(result: Tables, since: date | str) -> list[tuple[str | None, str]]:
    changes = result.changes_since(since).select(["change", "language", "term"]).to_pylist()
    return [(row["language"], row["term"]) for row in changes if row["change"] in ("new", "redefined")]


def _equivalents_of(result: Tables, terms: pa.Table) -> list[tuple[str | None, str]]:
    groups = [
        [(code, row["term"]) for code, row in group.items()] for group in equivalent_definitions(result)
    ]
    pairs = result.equivalents.filter(result.equivalents["accepted"]).to_pylist()
    present = {form for forms in _forms(terms) for form in forms} if groups or pairs else set()
    aligned = [
        (row["other_language"], row["equivalent"])
        for row in pairs
        if (row["language"], comparable(row["term"])) in present
    ]
    return aligned + [
        form
        for group in groups
        if any((code, comparable(term)) in present for code, term in group)
        for form in group
    ]


def _among(terms: pa.Table, listed: Iterable[tuple[str | None, str]]) -> Mask:
    """Which terms have one of the listed forms. A form with no language serves for any."""
    if not (wanted := {(code, comparable(term)) for code, term in listed}):
        return np.zeros(len(terms), bool)
    return np.array(
        [any(form in wanted or (None, form[1]) in wanted for form in forms) for forms in _forms(terms)], bool
    )


def _forms(terms: pa.Table) -> Iterable[list[tuple[str, str]]]:
    for code, term, variants in zip(
        *(terms[name].to_pylist() for name in ("language", "term", "variants")), strict=True
    ):
        yield [(code, comparable(form)) for form in (term, *variants)]
