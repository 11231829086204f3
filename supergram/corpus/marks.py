"""The terms that a text marks itself, by defining or abbreviating them."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.arrays.types import Counts, Indices
from supergram.corpus.clues import Defined
from supergram.corpus.segment import Marks
from supergram.files.children import Children
from supergram.language.tokens.normal_forms import normalise
from supergram.legal.glossary.marking import Marking, Piece, mark
from supergram.model.schemas import SCHEMAS

_DETAILS = ["document", "title", "celex", "offset", "structure"]
_WORTH_A_PROCESS = 1 << 20  # bytes
_MARKERS = Children()
# Two threads at it would only take turns, and spoil each other's caches.
_MARKING = threading.Lock()
_MERGED = pa.schema(
    {"list": pa.int32(), "term": pa.string()}
    | {"expansion": pa.string(), "frequency": pa.int64(), "documents": pa.int64()}
)


class Found(NamedTuple):
    """`warnings` are by the row of the batch."""

    marks: Marks
    definitions: pa.Table
    warnings: dict[int, str]
    defined: Defined


def find_marks(batch: pa.Table, rows: Counts, language: str, *, aside: bool = False) -> Found:
    """This is Python's patterns at work, which hold the GIL. With `aside`, a large batch leaves it free."""
    texts, details = batch["text"].chunk(0).cast(pa.large_binary()), batch.select(_DETAILS).take(rows)
    columns = (column.to_pylist() for column in details.columns)
    pieces = list(zip(rows.tolist(), *columns, (texts[row].as_py() for row in rows.tolist()), strict=True))
    marks, definitions, warnings, defined = _marking(pieces, language, aside=aside)
    *strings, frequencies = zip(*marks, strict=True) if marks else ((),) * 4
    names, terms, expansions = (pa.array(column, pa.string()) for column in strings)
    own = Marks(names, terms, expansions, np.array(frequencies, np.int64))
    return Found(own, _table(definitions, SCHEMAS["definitions"]), warnings, _defined(defined))


def _marking(pieces: list[Piece], language: str, *, aside: bool) -> Marking:
    if aside and sum(len(piece[-1]) for piece in pieces) >= _WORTH_A_PROCESS:
        with suppress(OSError):  # A child that cannot start, or is killed, only costs time.
            return _MARKERS.call(mark, pieces, language)
    with _MARKING:
        return mark(pieces, language)


def _defined(rows: list[tuple[int, int, str, str]]) -> Defined:
    if not rows:
        return Defined()
    parts, starts, *texts = zip(*rows, strict=True)
    strings = (pa.array(column, pa.string()) for column in texts)
    return Defined(np.array(parts, np.int32), np.array(starts, np.int64), *strings)


def merge_marks(pieces: Iterable[tuple[Marks, Indices]]) -> pa.Table:
    """One row for each `list`, `term` and `expansion`, whatever their case, as most documents write them."""
    groups = defaultdict(list)
    for (*strings, counts), lists in pieces:
        for *own, number in zip(*map(python_strings, strings), counts.tolist(), lists.tolist(), strict=True):
            groups[number, normalise(own[1]), normalise(own[2])].append(tuple(own))
    return _table([(key[0], *_merged(marks)) for key, marks in groups.items()], _MERGED)


def _merged(marks: list[tuple[str, str, str, int]]) -> tuple[str, str, int, int]:
    if len(marks) == 1:
        return *marks[0][1:], 1
    documents, terms, expansions, frequencies = zip(*marks, strict=True)
    spellings = Counter(zip(terms, expansions, strict=True))
    term, expansion = max(spellings, key=lambda pair: (spellings[pair], pair))
    return term, expansion, sum(frequencies), len(set(documents))


def _table(rows: Sequence[tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()
