"""One term as text: its figures, and its contexts."""

import difflib
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.cli.listing import rows_where
from pipeline.cli.terminal import columns, counted, printable
from supergram.language.tokens.normal_forms import comparable
from supergram.model.errors import SupergramError
from supergram.model.reasons import explain
from supergram.store.ordering import every_form
from supergram.termbase.exports.contexts import contexts_of
from supergram.termbase.exports.entries import entries_of
from supergram.termbase.result import Result

_FIGURES = ("rank", "kind", "frequency", "documents", "score", "c_value", "pmi", "swf", "cps2")
_CONTEXT_WIDTH = 45
_DEFINITIONS = 5


def term_page(result: Result, asked: str, top: int, document: str | None, language: str | None) -> str:
    terms = rows_where(result.terms, language=language)
    by_document = result.run["settings"]["scope"] == "document"
    entries = _entries(rows_where(terms, document=document) if by_document else terms, asked)
    rows = entries.slice(0, top).to_pylist()
    shown = ["document"] * by_document + [name for name in _FIGURES if rows[0][name] is not None]
    figures = columns(shown, [[row[name] for name in shown] for row in rows])
    heading = printable(rows[0]["term"]) + (f" ({rows[0]['gender']})" if rows[0]["gender"] else "")
    heading += "".join(f"\n  also: {printable(form)}" for form in rows[0]["variants"])
    sections = [heading, figures, _reasons(rows[0]), *_glossary(result, entries, document)]
    sections.append(_equivalents(result, rows[0]))
    return "\n\n".join(filter(None, [*sections, _contexts(result, entries, top, document, language)]))


def _reasons(row: dict[str, Any]) -> str:
    return "\n".join(
        f"  {value:+5.1f}  {'raised' if value > 0 else 'lowered'}: {why}"
        for value, why in explain(row["reasons"])
    )


def _glossary(result: Result, entries: pa.Table, document: str | None) -> list[str]:
    """The term's abbreviations or expansions, and its definitions."""
    (entry,) = entries_of(result, entries.slice(0, 1), contexts=0, width=0)
    pairs = [f"{short} stands for {entry.term}" for short in entry.abbreviations]
    pairs += [f"{entry.term} stands for {long}" for long in entry.expansions]
    own = [found for found in entry.definitions if document in (None, found.document)]
    lines = [f"{found.citation}{_reach(found.reach)}: {found.text:.300}" for found in own]
    if len(lines) > _DEFINITIONS:
        lines[_DEFINITIONS:] = [f"And {counted(len(lines) - _DEFINITIONS, 'more definition')}. See `export`."]
    return ["\n".join(map(printable, section)) for section in (pairs, lines)]


def _equivalents(result: Result, row: dict[str, Any]) -> str:
    """Its own and, for a term of another language than the source, the terms that it is accepted for."""
    is_source = (pc.field("language") == row["language"]) & (pc.field("term") == row["term"])
    is_target = (pc.field("other_language") == row["language"]) & (pc.field("equivalent") == row["term"])
    pairs = result.select(
        "equivalents", lambda chunk: chunk.filter(is_source | (is_target & pc.field("accepted")))
    )
    if not len(pairs):
        return ""
    from supergram.termbase.exports.parallel import examples_of

    lines = []
    for pair, example in zip(pairs.to_pylist(), examples_of(result, pairs, _CONTEXT_WIDTH), strict=True):
        is_own = pair["language"] == row["language"]
        language, term = (
            (pair["other_language"], pair["equivalent"]) if is_own else (pair["language"], pair["term"])
        )
        figures = f"score {pair['score']:.2f}, {counted(pair['together'], 'passage')}"
        lines.append(f"{language}: {term} ({figures}{', accepted' * pair['accepted']})")
        if example and (pair["rank"] == 1 or pair["accepted"]):
            own, other = (f"{one.before}[{one.match}]{one.after}" for one in example)
            lines.append(f"    {own}  |  {other}")
    return "\n".join(map(printable, lines))


def _reach(reach: str | None) -> str:
    return f" (for {'the whole act' if reach == 'act' else reach})" if reach else ""


def _entries(terms: pa.Table, asked: str) -> pa.Table:
    wanted = comparable(asked)
    forms, rows = every_form(terms)
    forms = pc.utf8_lower(forms)
    is_wanted = pc.equal(forms, wanted).to_numpy(zero_copy_only=False)
    if len(found := np.flatnonzero(is_wanted[: len(terms)])) or len(found := rows[is_wanted]):
        return terms.take(found)
    around = terms["term"].filter(pc.match_substring(forms[: len(terms)], wanted)).slice(0, 3).to_pylist()
    close = around or difflib.get_close_matches(wanted, terms["term"].slice(0, 20_000).to_pylist())
    raise SupergramError(f'"{asked}" is not a term here.' + f" Nearest: {'; '.join(close)}." * bool(close))


def _contexts(result: Result, entries: pa.Table, top: int, document: str | None, language: str | None) -> str:
    if not result.run["settings"]["occurrences"]:
        return "No contexts: this result was made with --no-occurrences."
    terms = entries["term"].unique()
    found = result.select("occurrences", lambda chunk: chunk.filter(pc.is_in(chunk["term"], terms)))
    found = rows_where(found, document=document, language=language)
    rows = [
        [
            context.document,
            context.provision or f"offset {context.start}",
            f"{context.before:>{_CONTEXT_WIDTH}}[{context.match}]{context.after}",
        ]
        for context in contexts_of(result, found.slice(0, top), _CONTEXT_WIDTH)
    ]
    more = f"\nAnd {counted(len(found) - top, 'more context')}. See --top." if len(found) > top else ""
    return columns(("document", "where", "context"), rows) + more
