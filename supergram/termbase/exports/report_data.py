"""What the review page knows, in packs. It opens with `core`, and decodes another when that is needed."""

import math
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import places_in_runs
from supergram.arrays.types import Counts
from supergram.model.reasons import explain
from supergram.store.tables import Tables
from supergram.termbase.exports.concepts import concepts_of
from supergram.termbase.exports.contexts import contexts_of, first_occurrences, numbered_occurrences
from supergram.termbase.exports.entries import Entry, Forms, acts_of, entries_of
from supergram.termbase.exports.report_summary import last_changes, summary_of

_TERMS_PER_PACK, _DOCUMENTS_PER_PACK = 1000, 100
# These keep a page of 50,000 terms under 15 MB: three contexts for the first terms, then two, then one.
_CONTEXT_TIERS, _WIDTH = (5_000, 20_000), 100
_MOST_DEFINITIONS, _LONGEST_DEFINITION = 8, 1200
_MOST_PAIRS = 4_000_000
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
    return terms.take(np.lexsort((terms["rank"].to_numpy() / sizes, ~terms["accepted"].to_numpy())))


def packs_of(result: Tables, terms: pa.Table, contexts: bool) -> Iterator[tuple[str, Any]]:
    # A title may be no more than the first line of a text.
    acts = {name: act if contexts else name for name, act in acts_of(result).items()}
    names = sorted(acts, key=lambda name: (acts[name].lower(), name))
    places = {name: place for place, name in enumerate(names)}
    indexed = _indexed_terms(result, terms)
    with ThreadPoolExecutor(1) as pool:
        holdings = pool.submit(_terms_by_document, result, terms.slice(0, indexed), names)
        entries = entries_of(result, terms, contexts=0, width=_WIDTH)
        if contexts:
            _add_contexts(result, terms, entries)
    for start in range(0, len(names) if indexed else 0, _DOCUMENTS_PER_PACK):
        own = holdings.result()[start : start + _DOCUMENTS_PER_PACK]
        # The gaps between rows are small numbers, which compress well.
        yield f"documents-{start // _DOCUMENTS_PER_PACK}", [np.diff(rows, prepend=0).tolist() for rows in own]
    rows = {entry: row for row, entry in enumerate(entries)}
    equivalents = _equivalents(result, rows)
    for start in range(0, len(entries), _TERMS_PER_PACK):
        scores = terms.slice(start, _TERMS_PER_PACK).select(["reasons", *_MEASURES]).to_pylist()
        details = [
            _ranking(own)
            | (_passages(entries[row], places) if contexts else {})
            | {"equivalents": equivalents.get(entries[row], [])}
            for row, own in enumerate(scores, start)
        ]
        filled = [{name: value for name, value in one.items() if value} for one in details]
        yield f"terms-{start // _TERMS_PER_PACK}", filled
    changes, forms = last_changes(result), Forms(entries if len(result.changes) else ())
    for change in changes:
        found = forms.find(change["language"], change["term"], change.pop("document"))
        change["row"] = rows[found[0]] if found else None
    core = {
        "summary": summary_of(result),
        "changes": changes,
        "acts": [acts[name] for name in names],
        "indexed": indexed,
        "hasContexts": contexts,
        "termsPerPack": _TERMS_PER_PACK,
        "documentsPerPack": _DOCUMENTS_PER_PACK,
        "terms": _columns(terms, entries, places),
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
    plain = ("term", "language", "kind", "words", "rank", "frequency", "documents", "variants")
    return {name: terms[name].to_pylist() for name in plain} | {
        "score": [_short(entry.score) for entry in entries],
        "accepted": [int(entry.accepted) for entry in entries],
        "known": [int(entry.known) for entry in entries],
        "defined": [int(bool(entry.definitions)) for entry in entries],
        "abbreviations": [list(dict.fromkeys(entry.abbreviations)) for entry in entries],
        "expansions": [list(dict.fromkeys(entry.expansions)) for entry in entries],
        "list": [-1 if entry.document is None else places[entry.document] for entry in entries],
    }


def _passages(entry: Entry, places: dict[str, int]) -> dict[str, Any]:
    definitions = sorted(entry.definitions, key=lambda one: one.refers_elsewhere)[:_MOST_DEFINITIONS]
    return {
        "contexts": [
            [places[one.document], one.provision, one.before, one.match, one.after] for one in entry.contexts
        ],
        "definitions": [[places[one.document], one.provision, _cut(one.text)] for one in definitions],
        "moreDefinitions": len(entry.definitions) - len(definitions),
    }


def _ranking(scores: dict[str, Any]) -> dict[str, Any]:
    return {
        "reasons": [[round(value, 1), words] for value, words in explain(scores["reasons"])],
        "measures": [
            [label, _short(scores[name])] for name, label in _MEASURES.items() if scores[name] is not None
        ],
    }


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_DEFINITION else text[:_LONGEST_DEFINITION] + " […]"


def _short(number: float) -> float | None:
    """JSON has no infinity."""
    return float(f"{number:.4g}") if math.isfinite(number) else None


def _equivalents(result: Tables, rows: dict[Entry, int]) -> dict[Entry, list[int]]:
    found: dict[Entry, list[int]] = defaultdict(list)
    for concept in concepts_of(result, list(rows)):
        for entry in concept if len(concept) > 1 else ():
            found[entry] += [
                rows[other] for other in concept if other is not entry and rows[other] not in found[entry]
            ]
    return found


def _indexed_terms(result: Tables, terms: pa.Table) -> int:
    """For how many of the first terms the page lists the documents. A document's own list needs no index."""
    if terms["document"].null_count < len(terms) or not result.run["settings"]["occurrences"]:
        return 0
    return int(np.searchsorted(np.cumsum(terms["documents"].to_numpy()), _MOST_PAIRS, side="right"))


def _terms_by_document(result: Tables, terms: pa.Table, names: list[str]) -> list[Counts]:
    if not len(terms):
        return []
    chunks = numbered_occurrences(result, terms, pa.array(names, pa.string()))
    found = [_distinct(chunk[1] << 32 | chunk[0]) for chunk in chunks]
    pairs = _distinct(np.concatenate([np.zeros(0, np.int64), *found]))
    return np.split(pairs & 0xFFFFFFFF, np.searchsorted(pairs >> 32, np.arange(1, len(names))))


def _distinct(numbers: Counts) -> Counts:
    """Several times quicker than `np.unique`, which hashes."""
    numbers = np.sort(numbers)
    return numbers[np.diff(numbers, prepend=-1) != 0]
