"""One term as text: its figures, and its contexts."""

import difflib

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.listing import rows_where
from pipeline.terminal import columns, counted, printable
from supergram.errors import SupergramError
from supergram.results.contexts import contexts_of
from supergram.results.result import Result
from supergram.tokens.spelling import normalise

_FIGURES = ("rank", "kind", "frequency", "documents", "score", "c_value", "pmi", "swf", "cps2")
_CONTEXT_WIDTH = 45


def term_page(result: Result, asked: str, top: int, document: str | None, language: str | None) -> str:
    terms = rows_where(result.terms, language=language)
    by_document = result.run["settings"]["scope"] == "document"
    entries = _entries(rows_where(terms, document=document) if by_document else terms, asked)
    rows = entries.slice(0, top).to_pylist()
    shown = ["document"] * by_document + [name for name in _FIGURES if rows[0][name] is not None]
    figures = columns(shown, [[row[name] for name in shown] for row in rows])
    return "\n\n".join(
        [printable(rows[0]["term"]), figures, _contexts(result, entries, top, document, language)]
    )


def _entries(terms: pa.Table, asked: str) -> pa.Table:
    wanted = " ".join(map(normalise, asked.split()))
    spellings = pc.utf8_lower(terms["term"])
    if len(entries := terms.filter(pc.equal(spellings, wanted))):
        return entries
    around = terms.filter(pc.match_substring(spellings, wanted))["term"].slice(0, 3).to_pylist()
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
