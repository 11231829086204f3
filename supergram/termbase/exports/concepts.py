"""Pairs the terms that one EU act defines at the same provision in several languages. Nothing is guessed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from supergram.language.tokens.normal_forms import comparable, wording
from supergram.legal.glossary.definition_body import definition_body
from supergram.store.tables import Tables
from supergram.termbase.exports.entries import Entry, Forms, celex_numbers

# One entry for each of its languages.
Concept = list[Entry]


def equivalent_definitions(result: Tables) -> list[dict[str, dict[str, Any]]]:
    """For each such provision, its row of `definitions` by language."""
    celex = celex_numbers(result)
    provisions: dict[tuple[str, str], dict[str, list[dict[str, Any]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in result.definitions.to_pylist() if celex else ():
        if row["provision"] and row["document"] in celex:
            provisions[celex[row["document"]], row["provision"]][row["language"]].append(row)
    groups = (
        {code: form for code, rows in found.items() if (form := _sole(rows))} for found in provisions.values()
    )
    return [group for group in groups if len(group) > 1]


def _sole(rows: list[dict[str, Any]]) -> dict[str, Any] | None:
    """A definition's first name. None among several definitions, whose order may differ by language."""
    first = min(rows, key=lambda row: (row["start"], -row["end"]))
    # One that is made in passing, inside another, does not count.
    rows = [
        row
        for row in rows
        if row["definition"] == first["definition"] or row["definition"] not in first["definition"]
    ]
    if len({row["definition"] for row in rows}) > 1:
        return None
    return min(rows, key=lambda row: (row["definition"].find(row["term"]), -len(row["term"])))


def concepts_of(result: Tables, entries: Sequence[Entry]) -> list[Concept]:
    """In the order of the entries. One that has different equivalents in two acts is in two concepts."""
    groups = equivalent_definitions(result)
    forms = Forms(entries if groups else ())
    memberships: dict[Entry, list[dict[str, Entry]]] = defaultdict(list)
    for group in groups:
        members = {code: found for code, row in group.items() if (found := _entry_of(row, forms))}
        others = (concept for entry in members.values() for concept in memberships[entry])
        # Two provisions are one concept only if they agree in at least two languages, and differ in none.
        same = next((concept for concept in others if _agree(concept, members)), None)
        concept = {} if same is None else same
        for code, entry in members.items():
            if len(members) > 1 and code not in concept:
                concept[code] = entry
                _lead_with(group[code]["term"], entry)
                memberships[entry].append(concept)
    concepts, listed = [], set()
    for entry in entries:
        if not memberships.get(entry):
            concepts.append([entry])
        for concept in memberships.get(entry, ()):
            if id(concept) not in listed:
                listed.add(id(concept))
                concepts.append(
                    [entry, *(concept[code] for code in sorted(concept) if code != entry.language)]
                )
    return concepts


def _entry_of(row: dict[str, Any], forms: Forms) -> Entry | None:
    """Of a term's several meanings, the one that this row of `definitions` gives."""
    found = forms.find(row["language"], row["term"], row["document"])
    if len(found) < 2:
        return next(iter(found), None)
    given = wording(definition_body(row["definition"], row["term"], row["language"]))
    fitting = (entry for entry in found if any(wording(one.text) == given for one in entry.definitions))
    return next(fitting, None if any(entry.meaning for entry in found) else found[0])


def _agree(concept: dict[str, Entry], members: dict[str, Entry]) -> bool:
    shared = concept.keys() & members.keys()
    return len(shared) > 1 and all(concept[code] is members[code] for code in shared)


def as_defined(term: str, entry: Entry) -> str:
    """Equivalents are shown as the act defines them, so that they agree in number and case."""
    return next(
        (
            form
            for form in (entry.term, *entry.variants, *entry.inflections)
            if comparable(form) == comparable(term)
        ),
        entry.term,
    )


def _lead_with(defined: str, entry: Entry) -> None:
    if not entry.decision and (form := as_defined(defined, entry)) != entry.term:
        entry.variants, entry.inflections = (
            [entry.term if other == form else other for other in forms]
            for forms in (entry.variants, entry.inflections)
        )
        entry.term = form
