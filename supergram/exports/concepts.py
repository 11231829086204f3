"""Pairs the terms that one EU act defines at the same provision in several languages. Nothing is guessed."""

from collections import defaultdict
from collections.abc import Sequence

from supergram.exports.entries import Entry, Forms
from supergram.results.result import Result

# One entry for each of its languages.
Concept = list[Entry]


def equivalent_forms(result: Result) -> list[dict[str, tuple[str, str]]]:
    """For each such provision, the term and its document by language."""
    acts = result.columns("documents", ["document", "celex"]).drop_null()
    celex = dict(zip(*(column.to_pylist() for column in acts.columns), strict=True))
    provisions: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for row in result.definitions.drop_columns("definition").to_pylist() if celex else ():
        if row["provision"] and row["document"] in celex:
            provisions[celex[row["document"]], row["provision"]][row["language"]][row["term"]] = row[
                "document"
            ]
    # Where a provision defines several terms, their order may differ between the languages.
    groups = (
        {code: next(iter(terms.items())) for code, terms in found.items() if len(terms) == 1}
        for found in provisions.values()
    )
    return [group for group in groups if len(group) > 1]


def concepts_of(result: Result, entries: Sequence[Entry]) -> list[Concept]:
    """In the order of the entries. One that has different equivalents in two acts is in two concepts."""
    groups = equivalent_forms(result)
    forms = Forms(entries if groups else ())
    memberships: dict[Entry, list[dict[str, Entry]]] = defaultdict(list)
    for group in groups:
        members = {code: found[0] for code, form in group.items() if (found := forms.find(code, *form))}
        others = (concept for entry in members.values() for concept in memberships[entry])
        # Two provisions are one concept only if they agree in at least two languages, and differ in none.
        same = next((concept for concept in others if _agree(concept, members)), None)
        concept = {} if same is None else same
        for code, entry in members.items():
            if len(members) > 1 and code not in concept:
                concept[code] = entry
                memberships[entry].append(concept)
    concepts, listed = [], set()
    for entry in entries:
        for concept in memberships.get(entry) or [{entry.language: entry}]:
            if len(concept) == 1 or id(concept) not in listed:
                listed.add(id(concept) * (len(concept) > 1))
                concepts.append(
                    [entry, *(concept[code] for code in sorted(concept) if code != entry.language)]
                )
    return concepts


def _agree(concept: dict[str, Entry], members: dict[str, Entry]) -> bool:
    shared = concept.keys() & members.keys()
    return len(shared) > 1 and all(concept[code] is members[code] for code in shared)
