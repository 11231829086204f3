"""For a term and its equivalent, an aligned passage that shows both."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.ranges import bounds_of, spread
from supergram.corpus.segment import tokenize
from supergram.store.tables import Tables
from supergram.termbase.exports.contexts import Context, contexts_of
from supergram.termbase.matching import Found, Matcher

_PASSAGES_AT_ONCE = 20_000
_BEST_LENGTH = 120  # More than a heading, and short enough to be read whole
_SIDES = ("", "other_")


class Example(NamedTuple):
    own: Context
    other: Context


def examples_of(result: Tables, pairs: pa.Table, width: int) -> list[Example | None]:
    """For each of some rows of `equivalents`."""
    documents = result.columns("documents", ["document", "language"])
    aligned = result.alignments
    codes = [
        documents["language"].take(pc.index_in(aligned[f"{side}document"], documents["document"]))
        for side in _SIDES
    ]
    by_languages = defaultdict(list)
    for row, languages in enumerate(
        zip(*(pairs[f"{side}language"].to_pylist() for side in _SIDES), strict=True)
    ):
        by_languages[languages].append(row)
    rows, spans = [], []
    for (language, other), own in by_languages.items():
        passages = aligned.filter(pc.and_(pc.equal(codes[0], language), pc.equal(codes[1], other)))
        for row, span in _best_spans(result, pairs.take(own), passages, language, other).items():
            rows.append(own[row])
            spans += span
    columns = list(zip(*spans, strict=True))
    contexts = contexts_of(result, pa.table(columns, ["document", "start", "end"]), width) if spans else []
    found = dict(zip(rows, map(Example, contexts[::2], contexts[1::2]), strict=True))
    return list(map(found.get, range(len(pairs))))


def _best_spans(
    result: Tables, pairs: pa.Table, passages: pa.Table, language: str, other: str
) -> dict[int, list[tuple[str, int, int]]]:
    """By row of the pairs: the document, start and end of the term, and those of the equivalent."""
    ours = Matcher(pairs["term"].combine_chunks(), language)
    theirs = Matcher(pairs["equivalent"].combine_chunks(), other)
    misfits, best = np.full(len(pairs), np.inf), dict[int, list[tuple[str, int, int]]]()
    for start in range(0, len(passages), _PASSAGES_AT_ONCE):
        some = passages.slice(start, _PASSAGES_AT_ONCE)
        own = ours.find(tokenize(list(_texts(result, some, "")), language))
        others = theirs.find(tokenize(list(_texts(result, some, "other_")), other))
        rows, own, others = _meetings(ours, theirs, own, others)
        misfit = np.abs(np.log((some["end"].to_numpy() - some["start"].to_numpy()) / _BEST_LENGTH))[own.parts]
        order = np.lexsort((misfit, rows))
        order = order[(np.diff(rows[order], prepend=-1) != 0) & (misfit[order] < misfits[rows[order]])]
        misfits[rows[order]] = misfit[order]
        sides = [
            _spans(some, side, found.take(order)) for side, found in zip(_SIDES, (own, others), strict=True)
        ]
        best |= dict(zip(rows[order].tolist(), map(list, zip(*sides, strict=True)), strict=True))
    return best


def _meetings(ours: Matcher, theirs: Matcher, own: Found, others: Found) -> tuple[np.ndarray, Found, Found]:
    """Wherever a passage holds both halves of a pair: its row, and an occurrence of each."""
    counts = np.bincount(ours.groups)
    rows = np.argsort(ours.groups, kind="stable")[spread(bounds_of(counts)[own.groups], counts[own.groups])]
    own = own.take(np.repeat(np.arange(len(own.groups)), counts[own.groups]))
    held = KeyIndex(others.parts.astype(np.uint64) << 32 | others.groups.astype(np.uint64))
    met = held.find(own.parts.astype(np.uint64) << 32 | theirs.groups[rows].astype(np.uint64))
    return rows[met != ABSENT], own.take(met != ABSENT), others.take(held.firsts[met[met != ABSENT]])


def _texts(result: Tables, passages: pa.Table, side: str) -> Iterator[str]:
    names, starts, ends = (passages[side + column].to_pylist() for column in ("document", "start", "end"))
    texts = {citer.act.document: citer.text for citer in result.texts(list(set(names)))}
    return (texts[name][start:end] for name, start, end in zip(names, starts, ends, strict=True))


def _spans(passages: pa.Table, side: str, found: Found) -> Iterator[tuple[str, int, int]]:
    offsets = passages[f"{side}start"].to_numpy()[found.parts]
    names = passages[f"{side}document"].take(found.parts).to_pylist()
    return zip(names, (found.starts + offsets).tolist(), (found.ends + offsets).tolist(), strict=True)
