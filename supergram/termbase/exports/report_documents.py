"""What the review page knows of each document: its terms, their counts, and a context of each."""

from typing import Any

import numpy as np
import pyarrow as pa

from supergram.arrays.ranges import places_in_runs
from supergram.arrays.types import Counts, Mask
from supergram.store.tables import Tables
from supergram.termbase.exports.contexts import contexts_of, numbered_occurrences

_MOST_PAIRS, _MOST_CONTEXTS = 4_000_000, 100_000


def indexed_terms(result: Tables, terms: pa.Table) -> int:
    """For how many of the first terms the page lists the documents. A document's own list needs no index."""
    if terms["document"].null_count < len(terms) or not result.run["settings"]["occurrences"]:
        return 0
    return int(np.searchsorted(np.cumsum(terms["documents"].to_numpy()), _MOST_PAIRS, side="right"))


def documents_of(result: Tables, terms: pa.Table, names: list[str], width: int) -> list[dict[str, Any]]:
    """For each of `names`. With a `width` of 0 there are no contexts."""
    if not len(terms) or len(names) < 2:
        return []
    listed = pa.array(names, pa.string())
    found = [np.zeros((5, 0), np.int64)]
    for chunk in numbered_occurrences(result, terms, listed):
        found.append(_first_of_pairs(np.vstack([chunk, np.ones(chunk.shape[1], np.int64)])))
    pairs = _first_of_pairs(np.concatenate(found, axis=1))
    rows, document, _, _, counts = pairs
    cuts = np.searchsorted(document, np.arange(1, len(names)))
    documents: list[dict[str, Any]] = [
        # The gaps between rows are small numbers, which compress well.
        {"gaps": np.diff(own, prepend=0).tolist(), "counts": times.tolist(), "contexts": [], "defined": []}
        for own, times in zip(np.split(rows, cuts), np.split(counts, cuts), strict=True)
    ]
    if width:
        quoted = pairs[:, _has_room(document, rows, terms["documents"].to_numpy())]
        # In the order of the text, contexts that overlap compress to little.
        rows, document, starts, ends, _ = quoted[:, np.lexsort((quoted[2], quoted[1]))]
        occurrences = pa.table({"document": listed.take(document), "start": starts, "end": ends})
        contexts = contexts_of(result, occurrences, width)
        for row, place, one in zip(rows.tolist(), document.tolist(), contexts, strict=True):
            documents[place]["contexts"].append([row, one.citation, one.before, one.match, one.after])
    return documents


def _first_of_pairs(found: Counts) -> Counts:
    """Of five rows (term, document, start, end, count), one column for each document and term, in order."""
    if not found.shape[1]:
        return found
    keys = found[1] << 32 | found[0]
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return np.vstack([found[:4, order[firsts]], np.add.reduceat(found[4][order], firsts)])


def _has_room(document: Counts, rows: Counts, documents_by_row: Counts) -> Mask:
    """The documents take turns, each with its best terms. A term of one document has its context already."""
    wanted = np.flatnonzero(documents_by_row[rows] > 1)
    chosen = wanted[np.argsort(places_in_runs(document[wanted]), kind="stable")[:_MOST_CONTEXTS]]
    return np.bincount(chosen, minlength=len(rows)) > 0
