"""What the review page knows, in packs. It opens with `core`, and decodes another when that is needed."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import places_in_runs
from supergram.model.decision import Decision
from supergram.model.reasons import explain
from supergram.store.tables import Tables
from supergram.termbase.exports.contexts import contexts_of, first_occurrences
from supergram.termbase.exports.entries import Entry, Forms, acts_of, entries_of
from supergram.termbase.exports.learning_data import learning_signals
from supergram.termbase.exports.report_definitions import Provision, definitions_by_row, provisions_by_row
from supergram.termbase.exports.report_documents import documents_of, indexed_terms
from supergram.termbase.exports.report_summary import changes_of, summary_of
from supergram.termbase.exports.report_translations import translations_by_row

_TERMS_PER_PACK, _MOST_DOCUMENT_PACKS = 1000, 200
# These keep a page of 50,000 terms small: three contexts for the first terms, then two, then one.
_CONTEXT_TIERS, _WIDTH = (5_000, 20_000), 100
_MEASURES = {"c_value": "C-value", "pmi": "PMI", "swf": "Stop word fraction", "cps2": "CPS²"}


def best_terms(result: Tables, count: int) -> pa.Table:
    """The accepted ones first, with the lists taking turns."""
    order = [("accepted", "descending"), ("rank", "ascending"), ("frequency", "descending")]
    terms = result.terms.take(pc.sort_indices(result.terms, order)[:count])
    # They are shown in proportion to their text, or a stray page in French would fill half the first screen.
    words = {(row["language"], row["document"]): max(row["words"], 1) for row in result.lists.to_pylist()}
    sizes = [
        words[key] for key in zip(terms["language"].to_pylist(), terms["document"].to_pylist(), strict=True)
    ]
    # A translator goes through the source language, whose terms bring their equivalents along.
    is_target = ~pc.is_in(terms["language"], pa.array(result.source_languages, pa.string())).to_numpy()
    return terms.take(
        np.lexsort((terms["rank"].to_numpy() / sizes, is_target, ~terms["accepted"].to_numpy()))
    )


def packs_of(
    result: Tables, terms: pa.Table, contexts: bool, decisions: Sequence[Decision]
) -> Iterator[tuple[str, Any]]:
    # A title may be no more than the first line of a text.
    acts = {name: act if contexts else name for name, act in acts_of(result).items()}
    names = sorted(acts, key=lambda name: (acts[name].lower(), name))
    places = {name: place for place, name in enumerate(names)}
    indexed = indexed_terms(result, terms)
    with ThreadPoolExecutor(1) as pool:
        holdings = pool.submit(documents_of, result, terms.slice(0, indexed), names, _WIDTH * contexts)
        entries = entries_of(result, terms, contexts=0, width=_WIDTH)
        if contexts:
            _add_contexts(result, terms, entries)
    rows, forms = {entry: row for row, entry in enumerate(entries)}, Forms(entries)
    provisions = provisions_by_row(result, rows, forms, places, contexts)
    definitions = definitions_by_row(result, rows, forms, places, provisions)
    translations = translations_by_row(result, rows, forms, contexts)
    documents, per_pack = holdings.result(), len(names) // _MOST_DOCUMENT_PACKS + 1
    for row, wordings in definitions.items() if documents else ():
        for place in {place for wording in wordings for place, *_ in wording.places}:
            documents[place]["defined"].append(row)
    for start in range(0, len(documents), per_pack):
        yield f"documents-{start // per_pack}", documents[start : start + per_pack]
    for start in range(0, len(entries), _TERMS_PER_PACK):
        scores = terms.slice(start, _TERMS_PER_PACK).select(["reasons", *_MEASURES]).to_pylist()
        details = [
            _ranking(own)
            | {
                "contexts": [[places[one.document], *one[3:]] for one in entries[row].contexts],
                "gender": entries[row].gender,
                "definitions": contexts and definitions.get(row),
                "equivalents": provisions.get(row),
                "translations": translations.get(row),
            }
            for row, own in enumerate(scores, start)
        ]
        filled = [{name: value for name, value in one.items() if value} for one in details]
        yield f"terms-{start // _TERMS_PER_PACK}", filled
    yield "abbreviations", _abbreviations(result, rows, forms, places)
    yield "learning", {"signals": learning_signals(terms)}
    changes, change_columns = changes_of(result, rows, forms)
    core = changes | {
        "corpus": result.corpus_id,
        "decisions": [_record(decision, contexts) for decision in decisions],
        "summary": summary_of(result),
        "acts": [acts[name] for name in names],
        "indexed": indexed,
        "hasContexts": contexts,
        "termsPerPack": _TERMS_PER_PACK,
        "documentsPerPack": per_pack,
        "terms": _columns(terms, entries, places) | _spellings(entries, provisions) | change_columns,
    }
    yield "core", core


def _add_contexts(result: Tables, terms: pa.Table, entries: list[Entry]) -> None:
    """Only those that are shown, since finding their provisions is the slowest step."""
    most = len(_CONTEXT_TIERS) + 1
    rows, occurrences = first_occurrences(result, terms, most)
    shown = places_in_runs(rows) < most - np.searchsorted(_CONTEXT_TIERS, rows, side="right")
    contexts = contexts_of(result, occurrences.filter(shown), _WIDTH)
    for row, context in zip(rows[shown].tolist(), contexts, strict=True):
        entries[row].contexts.append(context)


def _columns(terms: pa.Table, entries: list[Entry], places: dict[str, int]) -> dict[str, list[Any]]:
    plain = ("key", "language", "kind", "words", "rank", "frequency", "documents")
    return {name: terms[name].to_pylist() for name in plain} | {
        "score": [_short(entry.score) for entry in entries],
        "accepted": [int(entry.accepted) for entry in entries],
        "known": [int(entry.known) for entry in entries],
        "defined": [int(bool(entry.definitions)) for entry in entries],
        "abbreviations": [list(dict.fromkeys(entry.abbreviations)) for entry in entries],
        "expansions": [list(dict.fromkeys(entry.expansions)) for entry in entries],
        "list": [-1 if entry.document is None else places[entry.document] for entry in entries],
    }


def _spellings(entries: list[Entry], provisions: dict[int, list[Provision]]) -> dict[str, list[Any]]:
    """A term with equivalents is headed as its act defines it, as in an export."""
    heads = [provisions[row][0].term if row in provisions else one.term for row, one in enumerate(entries)]
    variants = [
        [form for form in (entry.term, *entry.variants) if form != head]
        for head, entry in zip(heads, entries, strict=True)
    ]
    return {"term": heads, "variants": variants}


def _abbreviations(
    result: Tables, rows: dict[Entry, int], forms: Forms, places: dict[str, int]
) -> list[list[Any]]:
    pairs = []
    for pair in sorted(result.abbreviations.to_pylist(), key=lambda pair: pair["abbreviation"].casefold()):
        spellings = pair["abbreviation"], pair["expansion"]
        found = [
            one for form in spellings[::-1] for one in forms.find(pair["language"], form, pair["document"])
        ]
        row = rows[found[0]] if found else None
        pairs.append([*spellings, pair["language"], pair["frequency"], row, places.get(pair["document"])])
    return pairs


def _record(decision: Decision, contexts: bool) -> dict[str, str]:
    """As `page/records.js` has it."""
    time = decision.time
    if not contexts and (decision.definition or decision.note):
        # They may quote the documents. What is left is a moment older, so the whole row wins any merge.
        decision, time = decision._replace(definition="", note=""), time and time - timedelta(milliseconds=1)
    written = time and time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {name: value for name, value in (decision._asdict() | {"time": written}).items() if value}


def _ranking(scores: dict[str, Any]) -> dict[str, Any]:
    return {
        "reasons": [[round(value, 1), words] for value, words in explain(scores["reasons"])],
        "measures": [
            [label, _short(scores[name])] for name, label in _MEASURES.items() if scores[name] is not None
        ],
    }


def _short(number: float) -> float | None:
    """JSON has no infinity."""
    return float(f"{number:.4g}") if math.isfinite(number) else None
