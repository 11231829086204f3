"""The definitions and equivalents of the review page. Documents are given by their places among the acts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from supergram.store.tables import Tables
from supergram.termbase.exports.concepts import as_defined, equivalent_definitions
from supergram.termbase.exports.entries import Entry, Forms

Place = tuple[int, str | None]  # A document and a provision.


class Equivalent(NamedTuple):
    """`row` is None if the page lacks the term, and `text` if the page quotes nothing."""

    language: str
    term: str
    row: int | None
    document: int
    provision: str
    text: str | None


class Provision(NamedTuple):
    """Where a term is defined and how it is spelled there, and what other languages define at that place."""

    document: int
    provision: str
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
                found[side.row].append(Provision(side.document, side.provision, others, side.term))
    return dict(found)


def _side(
    own: dict[str, Any], rows: dict[Entry, int], forms: Forms, places: dict[str, int], quotes: bool
) -> Equivalent:
    entry = next(iter(forms.find(own["language"], own["term"], own["document"])), None)
    term, row = (as_defined(own["term"], entry), rows[entry]) if entry else (own["term"], None)
    text = own["definition"] if quotes else None
    return Equivalent(own["language"], term, row, places[own["document"]], own["provision"], text)


def definitions_by_row(
    result: Tables,
    rows: dict[Entry, int],
    forms: Forms,
    places: dict[str, int],
    provisions: dict[int, list[Provision]],
) -> dict[int, list[tuple[str, list[Place]]]]:
    """Each wording with its places. First comes that of the term's first provision with equivalents."""

    def ordered(row: int, found: list[tuple[bool, Place, str]]) -> Iterator[tuple[Place, str]]:
        first = provisions[row][0][:2] if row in provisions else None
        return (one[1:] for one in sorted(found, key=lambda one: (one[1] != first, one[0])))

    found = defaultdict(list)
    for own in result.definitions.to_pylist():
        place = places[own["document"]], own["provision"]
        for entry in forms.find(own["language"], own["term"], own["document"]):
            found[rows[entry]].append((own["refers_elsewhere"], place, own["definition"]))
    return {row: _by_wording(ordered(row, own)) for row, own in found.items()}


def _by_wording(definitions: Iterator[tuple[Place, str]]) -> list[tuple[str, list[Place]]]:
    wordings: dict[str, tuple[str, list[Place]]] = {}
    for place, text in definitions:
        own = wordings.setdefault(text.rstrip(".;, "), (text, []))[1]
        if place not in own:
            own.append(place)
    return list(wordings.values())
