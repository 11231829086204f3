"""From an entry for each term to one for each of its meanings, with only the forms that a term base wants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.corpus.segment import tokenize
from supergram.language.tokens.normal_forms import wording
from supergram.legal.celex import parse_celex
from supergram.legal.glossary.definition_body import definition_body
from supergram.methods.term_keys import singular_words
from supergram.store.tables import Tables
from supergram.termbase.exports.contexts import first_contexts
from supergram.termbase.exports.entries import Definition, Entry


def by_meaning(result: Tables, entries: Sequence[Entry], width: int) -> list[Entry]:
    """Definitions in other words are other meanings. That of the oldest act comes first."""
    documents = result.columns("documents", ["document", "date", "celex"]).to_pylist()
    acts = {
        row["document"]: parse_celex(row["celex"]).act if row["celex"] else row["document"]
        for row in documents
    }
    # An act's number starts with its year, and lasts through its consolidations, as its date does not.
    ages = {
        row["document"]: (
            acts[row["document"]] if row["celex"] else (row["date"] or date.max).isoformat(),
            row["document"],
        )
        for row in documents
    }
    _set_inflections_apart(entries)
    meanings = [list(_meanings(entry, acts, ages)) for entry in entries]
    _find_contexts(
        result, [one for own in meanings if len(own) > 1 for one in own if not one.contexts], width
    )
    return [one for own in meanings for one in own]


def _find_contexts(result: Tables, meanings: list[Entry], width: int) -> None:
    """Each in the act that gives it."""
    if not meanings:
        return
    by_place = defaultdict(list)
    for one in meanings:
        by_place[one.language, one.listed_as or one.term, one.definitions[0].document].append(one)
    places = pa.table(list(zip(*by_place, strict=True)), ["language", "term", "document"])
    sharing = list(by_place.values())
    for row, context in first_contexts(result, places, 2, width):
        for one in sharing[row]:
            one.contexts.append(context)


def _meanings(entry: Entry, acts: dict[str, str], ages: dict[str, tuple[str, str]]) -> Iterator[Entry]:
    if entry.decision and entry.decision.definition:
        yield replace(
            entry, definitions=[Definition(entry.decision.definition, "", None, refers_elsewhere=False)]
        )
        return
    oldest_first = sorted(entry.definitions, key=lambda one: ages[one.document])
    own = [one for one in oldest_first if not one.refers_elsewhere] or oldest_first[:1]
    distinct: dict[str, Definition] = {}
    for one in own:
        body = definition_body(one.text, one.term, entry.language)
        distinct.setdefault(wording(body), one._replace(text=body))
    if len(distinct) < 2:
        yield replace(entry, definitions=list(distinct.values()))
        return
    for at, one in enumerate(distinct.values()):
        contexts = [context for context in entry.contexts if context.document == one.document]
        yield replace(entry, definitions=[one], contexts=contexts, meaning=acts[one.document] if at else "")


def _set_inflections_apart(entries: Sequence[Entry]) -> None:
    """A variant is another spelling. A plural or a case form is none, though it is kept for searching."""
    by_language = defaultdict(list)
    for entry in entries:
        by_language[entry.language].append(entry)
    for language, own in by_language.items():
        singulars = iter(
            _singulars([form for entry in own for form in (entry.term, *entry.variants)], language)
        )
        for entry in own:
            spellings: dict[tuple[str, ...], str] = {}
            for form in (entry.term, *entry.variants):
                spellings.setdefault(next(singulars), form)
            for form in (*entry.deprecated, *entry.synonyms):
                spellings = {key: kept for key, kept in spellings.items() if kept != form}
            kept = list(spellings.values())
            entry.inflections = [form for form in entry.variants if form not in kept]
            entry.variants = [form for form in kept if form != entry.term]


def _singulars(forms: list[str], language: str) -> list[tuple[str, ...]]:
    phrases = tokenize(forms, language)
    words, tokens, bounds = (
        python_strings(singular_words(phrases)),
        phrases.tokens.forms.tolist(),
        phrases.tokens.bounds.tolist(),
    )
    return [tuple(words[form] for form in tokens[start:stop]) for start, stop in pairwise(bounds)]
