"""Reads the drafts by the plan's first steps, and runs the checks on them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from supergram.methods.decisions import Path
from supergram.model.arguments import items_of, path_of
from supergram.model.errors import SupergramError, UsageError
from supergram.model.finding import KINDS, Finding
from supergram.store.tables import Tables
from supergram.termbase.checking.defined_terms import conflicting, unused
from supergram.termbase.checking.draft import drafts_of
from supergram.termbase.checking.house import House
from supergram.termbase.checking.house_terms import deprecated, translations
from supergram.termbase.checking.short_forms import abbreviations
from supergram.termbase.checking.spellings import inconsistent
from supergram.termbase.checking.undefined_terms import undefined
from supergram.termbase.checking.waivers import Waivers
from supergram.termbase.extraction import Texts, tokenized
from supergram.termbase.result import load

Paths = Path | Iterable[Path] | None

_CHECKS = {"unused": unused, "undefined": undefined, "conflicting": conflicting, "inconsistent": inconsistent}
_CHECKS |= {"abbreviation": abbreviations, "deprecated": deprecated}
_NEED_A_WHOLE_TEXT = ("unused", "undefined", "abbreviation")  # A memory has scraps of many.
_NEED_TERMS = {"deprecated", "translation"}
_SCHEMA = pa.schema(
    (name, pa.int64() if name in ("start", "end") else pa.string()) for name in Finding._fields
)


@dataclass(frozen=True)
class Checked:
    """`texts` are by document, and `rejected` has what could not be checked."""

    findings: list[Finding]
    waived: int
    texts: dict[str, str]
    rejected: pa.Table


def check(drafts: Texts, **options: Any) -> pa.Table:
    """The findings in the given strings or Documents, as a table. docs/check.md lists the options."""
    checked = run_checks(drafts, **options)
    if len(checked.rejected):
        raise SupergramError("{source}: {reason}".format(**checked.rejected.to_pylist()[0]))
    return pa.Table.from_pylist([one._asdict() for one in checked.findings], _SCHEMA)


def run_checks(
    texts: Texts,
    *,
    terms: Paths = None,
    against: Paths | Tables | Iterable[Tables] = None,
    kinds: str | Iterable[str] | None = None,
    waive: Paths = None,
    **options: Any,
) -> Checked:
    if unknown := options.keys() - {"language", "source_language", "text_field", "id_field"}:
        raise UsageError(f"`check` has no option {min(unknown)!r}.")
    chosen, waivers = _kinds(kinds, has_terms=bool(terms)), Waivers(map(path_of, _several(waive, "waive")))
    acts = [one if isinstance(one, Tables) else load(one) for one in _several(against, "against")]
    house = House(map(path_of, _several(terms, "terms")), acts)
    # No term is ranked, so the plainest method will do.
    tables, segments, settings = tokenized(
        texts, method="frequency", definitions=True, all_versions=True, **options
    )
    drafts, findings = list(drafts_of(tables, segments)), list[Finding]()
    for draft in drafts:
        for kind, one in _CHECKS.items():
            if kind in chosen and not (draft.is_memory and kind in _NEED_A_WHOLE_TEXT):
                findings += one(draft, house)
    if "translation" in chosen:
        findings += translations(drafts, segments, house, settings)
    findings = sorted(set(findings), key=lambda one: (one.document, one.start, one.kind, one.message))
    kept = [one for one in findings if not waivers.hold(one)]
    return Checked(
        kept, len(findings) - len(kept), {one.citer.act.document: one.text for one in drafts}, tables.rejected
    )


def _several(given: Any, name: str) -> Iterable[Any]:
    if given is None or isinstance(given, str | os.PathLike | Tables):
        return [] if given is None else [given]
    return items_of(given, name, "one or more paths")


def _kinds(given: str | Iterable[str] | None, *, has_terms: bool) -> set[str]:
    names = [given] if isinstance(given, str) else list(given or ())
    chosen = {kind.strip().lower() for name in names for kind in str(name).split(",")} or set(KINDS)
    if unknown := chosen - set(KINDS):
        raise UsageError(f"--kinds: there is no kind {min(unknown)!r}. Choose from {', '.join(KINDS)}.")
    if names and chosen & _NEED_TERMS and not has_terms:
        raise UsageError(f"The kind `{min(chosen & _NEED_TERMS)}` needs your term base. Pass --terms FILE.")
    return chosen
