"""A term with all that the result knows of it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from supergram.language.tokens.normal_forms import comparable
from supergram.legal.citing import LONGEST_ACT, Act
from supergram.model.decision import Decision
from supergram.store.tables import Tables
from supergram.termbase.exports.contexts import Context, first_contexts

_AFTER_ACT = re.compile(r"(?=, (?:Article|Section|Recital|Annex|Schedule)\b)|\Z")
_COLUMNS = (
    "term",
    "language",
    "document",
    "kind",
    "words",
    "rank",
    "score",
    "frequency",
    "documents",
    "accepted",
    "known",
    "variants",
    "key",
    "part_of_speech",
    "gender",
)


class Definition(NamedTuple):
    text: str
    document: str
    provision: str | None
    refers_elsewhere: bool
    term: str = ""  # as the definition writes it
    citation: str = ""
    reach: str | None = None


@dataclass(slots=True, eq=False)
class Entry:
    """The first fields are those of `terms`. `definitions` are distinct in their wording."""

    term: str
    language: str
    document: str | None
    kind: str
    words: int
    rank: int
    score: float
    frequency: int
    documents: int
    accepted: bool
    known: bool
    variants: list[str]
    key: str
    part_of_speech: str
    gender: str | None
    abbreviations: list[str] = field(default_factory=list)
    expansions: list[str] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    contexts: list[Context] = field(default_factory=list)
    # For an export:
    decision: Decision | None = None  # that approved it
    synonyms: list[str] = field(default_factory=list)
    deprecated: list[str] = field(default_factory=list)
    inflections: list[str] = field(default_factory=list)
    listed_as: str = ""  # its `term` in the result, if the reviewer spelled it
    meaning: str = ""  # the act that gives it, unless it is the term's first

    @classmethod
    def unseen(cls, decision: Decision, language: str, part_of_speech: str, gender: str | None) -> "Entry":
        """For an approved term that the result lacks."""
        term, words = decision.spelling, len(decision.spelling.split())
        counts = {"rank": 0, "score": 0, "frequency": 0, "documents": 0, "accepted": False, "known": False}
        listed: dict[str, Any] = counts | {
            "variants": [],
            "key": decision.key,
            "part_of_speech": part_of_speech,
            "gender": gender,
        }
        return cls(
            term, language, None, "word" if words == 1 else "ngram", words, **listed, decision=decision
        )


class Forms:
    """Finds entries by any of their forms, in a language or in one document's list."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            for form in {comparable(form) for form in (entry.term, *entry.variants, *entry.inflections)}:
                self._entries[entry.language, form].append(entry)

    def find(self, language: str, form: str, document: str | None = None) -> list[Entry]:
        found = self._entries.get((language, comparable(form)), ())
        return [entry for entry in found if None in (document, entry.document) or entry.document == document]


def entries_of(result: Tables, terms: pa.Table, *, contexts: int, width: int) -> list[Entry]:
    """An entry for each of some rows of `terms`, with its first contexts of `width` characters a side."""
    entries = list(map(Entry, *(terms[name].to_pylist() for name in _COLUMNS)))
    forms = Forms(entries)
    for pair in result.abbreviations.sort_by([("documents", "descending")]).to_pylist():
        for entry in forms.find(pair["language"], pair["expansion"], pair["document"]):
            entry.abbreviations.append(pair["abbreviation"])
        for entry in forms.find(pair["language"], pair["abbreviation"], pair["document"]):
            if entry.term != entry.term.lower():  # The word "aid" does not stand for what "AID" does.
                entry.expansions.append(pair["expansion"])
    seen = set()
    for row in result.definitions.to_pylist():
        for entry in forms.find(row["language"], row["term"], row["document"]):
            if (key := (entry, row["definition"].lower().rstrip(".;, "))) not in seen:
                seen.add(key)
                entry.definitions.append(
                    Definition(
                        row["definition"],
                        row["document"],
                        row["provision"],
                        row["refers_elsewhere"],
                        row["term"],
                        citation_of(row),
                        row["reach"],
                    )
                )
    if contexts:
        for row, context in first_contexts(result, terms, contexts, width):
            entries[row].contexts.append(context)
    return entries


def celex_numbers(result: Tables) -> dict[str, str]:
    """By document, for those that have one."""
    acts = result.columns("documents", ["document", "celex"]).drop_null()
    return dict(zip(*acts.to_pydict().values(), strict=True))


def citation_of(definition: dict[str, Any]) -> str:
    """Of a row of `definitions`. Format 1 stored none."""
    return definition["citation"] or ", ".join(
        filter(None, (definition["document"], definition["provision"]))
    )


def acts_of(result: Tables) -> dict[str, str]:
    """How each document is listed: an EU act by its kind and number, another by its title and its name."""
    acts = {}
    for row in result.columns("documents", ["document", "title", "celex"]).to_pylist():
        name, title = row["document"], row["title"] or ""
        if row["celex"]:
            acts[name] = with_celex(Act(**row).name(), row["celex"])
        else:
            acts[name] = f"{title} ({name})" if 0 < len(title) <= LONGEST_ACT and title != name else name
    return acts


def with_celex(citation: str, celex: str | None) -> str:
    """After the act's name."""
    return (
        citation
        if not celex or celex in citation
        else _AFTER_ACT.sub(lambda _: f" (CELEX {celex})", citation, 1)
    )
