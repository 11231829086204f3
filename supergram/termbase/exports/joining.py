"""Joins the concepts of single languages by the table `equivalents`, and by what a reviewer said of pairs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from supergram.language.tokens.normal_forms import comparable
from supergram.methods.term_columns import columns_of
from supergram.model.decision import Decision, pairs_in
from supergram.store.tables import Tables
from supergram.termbase.exports.concepts import Concept
from supergram.termbase.exports.entries import Entry, Forms


def with_equivalents(result: Tables, concepts: list[Concept], *, adds_unlisted: bool) -> list[Concept]:
    """With `adds_unlisted`, an equivalent that is no listed term gets an entry too."""
    entries = list(dict.fromkeys(entry for concept in concepts for entry in concept))
    rows = result.equivalents.filter(result.equivalents["accepted"]).to_pylist()
    if not rows and not any(
        one.decision and one.decision.equivalents + one.decision.not_equivalents for one in entries
    ):
        return concepts
    forms, proposed = Forms(entries), defaultdict(list)
    for row in rows:
        for entry in forms.find(row["language"], row["term"]):
            proposed[entry].append((row["other_language"], row["equivalent"]))
    if adds_unlisted:
        forms = Forms([*entries, *_unlisted({pair for own in proposed.values() for pair in own}, forms)])
    documents = result.columns("alignments", ["document", "other_document"]).group_by(
        ["document", "other_document"]
    )
    parallel = set(zip(*documents.aggregate([]).to_pydict().values(), strict=True))
    joined, used = [], set[Entry]()
    for concept in concepts:
        members = {entry.language: entry for entry in concept}
        for entry in concept:
            for language, found in _choices(entry, proposed[entry], members, forms):
                members[language] = _fitting(entry, found, parallel)
                used.update(one for one in found if one is members[language])
        joined.append(list(members.values()))
    # What a reviewer took out of a concept stands alone, and what was taken into one does so no more.
    placed = {entry for concept in joined for entry in concept} | used
    kept = [concept for concept in joined if len(concept) > 1 or concept[0] not in used]
    return kept + [[entry] for entry in entries if entry not in placed]


def _choices(
    entry: Entry, proposed: list[tuple[str, str]], members: dict[str, Entry], forms: Forms
) -> Iterator[tuple[str, list[Entry]]]:
    """The entries that may stand beside this one, where one is needed. It drops rejected members."""
    accepted, rejected = (
        pairs_in(getattr(entry.decision, name, "")) for name in ("equivalents", "not_equivalents")
    )
    unwanted = {one for code, term in rejected for one in forms.find(code, term) if code != entry.language}
    for language in [code for code, member in members.items() if member in unwanted]:
        del members[language]
    for language in sorted({code for code, _ in (*accepted, *proposed)} - {entry.language}):
        own = [one for code, term in accepted if code == language for one in forms.find(code, term)]
        found = own or [
            one
            for code, term in proposed
            if code == language
            for one in forms.find(code, term)
            if one not in unwanted
        ]
        if found and (language not in members or (own and members[language] not in own)):
            yield language, found


def _fitting(entry: Entry, found: list[Entry], parallel: set[tuple[str, str]]) -> Entry:
    """The meaning that the same act gives. Another act's definition must not pass for this one's."""
    for one in found:
        if any(
            (own.document, other.document) in parallel
            for own in entry.definitions
            for other in one.definitions
        ):
            return one
    is_one_meaning = not found[0].meaning and not any(
        one.meaning and one.term == found[0].term for one in found
    )
    return found[0] if is_one_meaning and not entry.meaning else replace(found[0], definitions=[])


def _unlisted(pairs: set[tuple[str, str]], forms: Forms) -> Iterator[Entry]:
    for language in sorted({code for code, _ in pairs}):
        missing = {
            comparable(term): term
            for code, term in sorted(pairs)
            if code == language and not forms.find(code, term)
        }
        columns = pa.table(columns_of(pa.array(missing.values(), pa.string()), language)).to_pylist()
        for term, own in zip(missing.values(), columns, strict=True):
            entry = Entry.unseen(
                Decision(term, key=own["key"]), language, own["part_of_speech"], own["gender"]
            )
            yield replace(entry, decision=None)
