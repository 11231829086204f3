"""The definitions and equivalents of the review page. Documents are given by their places among the acts."""

from collections import defaultdict
from typing import Any, NamedTuple

from supergram.legal.glossary.definition_body import definition_body
from supergram.store.tables import Tables
from supergram.termbase.exports.concepts import as_defined, equivalent_definitions
from supergram.termbase.exports.entries import Entry, Forms, citation_of

Place = tuple[int, str, str | None]  # A document, a citation, and the reach of the definition there.


class Wording(NamedTuple):
    """`body` is the definition as an export gives it, which is what the reviewer corrects."""

    text: str
    places: list[Place]
    body: str


class Equivalent(NamedTuple):
    """`row` is None if the page lacks the term, and `text` if the page quotes nothing."""

    language: str
    term: str
    row: int | None
    document: int
    citation: str
    text: str | None


class Provision(NamedTuple):
    """Where a term is defined and how it is spelled there, and what other languages define at that place."""

    document: int
    citation: str
    equivalents: list[Equivalent]
    term: str


def provisions_by_row(
    result: Tables, rows: dict[Entry, int], forms: Forms, places: dict[str, int], quotes: bool
) -> dict[int, list[Provision]]:
    found = defaultdict(list)
    for group in equivalent_definitions(result):
        sides = [_side(own, rows, forms, places, quotes) for _, own in sorted(group.items())]
        for side in sides:
            if side.row is not None:
                others = [other for other in sides if other is not side]
                found[side.row].append(Provision(side.document, side.citation, others, side.term))
    return dict(found)


def _side(
    own: dict[str, Any], rows: dict[Entry, int], forms: Forms, places: dict[str, int], quotes: bool
) -> Equivalent:
    entry = next(iter(forms.find(own["language"], own["term"], own["document"])), None)
    term, row = (as_defined(own["term"], entry), rows[entry]) if entry else (own["term"], None)
    # A title may be no more than the first line of a text.
    text, citation = (
        (own["definition"], citation_of(own)) if quotes else (None, citation_of(own | {"citation": None}))
    )
    return Equivalent(own["language"], term, row, places[own["document"]], citation, text)


def definitions_by_row(
    result: Tables,
    rows: dict[Entry, int],
    forms: Forms,
    places: dict[str, int],
    provisions: dict[int, list[Provision]],
) -> dict[int, list[Wording]]:
    """That of a term's first provision with equivalents comes first, and those that refer elsewhere last."""
    found = defaultdict(list)
    for own in result.definitions.to_pylist():
        for entry in forms.find(own["language"], own["term"], own["document"]):
            found[rows[entry]].append(((places[own["document"]], citation_of(own), own["reach"]), own))
    return {
        row: _wordings(own, provisions[row][0][:2] if row in provisions else None)
        for row, own in found.items()
    }


def _wordings(
    definitions: list[tuple[Place, dict[str, Any]]], first: tuple[int, str] | None
) -> list[Wording]:
    wordings: dict[str, Wording] = {}
    for place, own in sorted(definitions, key=lambda one: (one[0][:2] != first, one[1]["refers_elsewhere"])):
        text = own["definition"]
        if (key := text.rstrip(".;, ")) not in wordings:
            wordings[key] = Wording(text, [], definition_body(text, own["term"], own["language"]))
        if place not in wordings[key].places:
            wordings[key].places.append(place)
    return list(wordings.values())
