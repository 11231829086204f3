"""The terms that a text marks itself, by defining or abbreviating them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.arrays.types import Counts, Indices
from supergram.corpus.clues import Defined
from supergram.corpus.segment import Marks
from supergram.language.tokens.normal_forms import normalise
from supergram.legal.citing import Act, Citer
from supergram.legal.glossary.abbreviations import find_abbreviations
from supergram.legal.glossary.definitions import Definitions
from supergram.legal.structure import Structure
from supergram.model.schemas import SCHEMAS

_DETAILS = ["document", "title", "celex", "offset", "structure"]
_BARREN = "{} is headed as definitions, but almost none was found in it. Its terms may be missing."
_BRACKETED = re.compile(r"[^\S\n]*\(([^\d\n()]{2,120})\)[^\S\n]*$", re.MULTILINE)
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


def find_marks(batch: pa.Table, rows: Counts, language: str) -> Found:
    marks: list[tuple[str, str, str, int]] = []
    definitions, warnings, defined = [], {}, []
    texts, details = batch["text"].chunk(0), batch.select(_DETAILS).take(rows)
    columns = (column.to_pylist() for column in details.columns)
    for row, document, title, celex, offset, stored in zip(rows.tolist(), *columns, strict=True):
        text, structure = texts[row].as_py(), Structure.from_json([stored])
        found = Definitions(text, language, structure and structure.counted_from(offset))
        citer = Citer(Act(document, title, celex, language), text, found.provisions)
        for one in found.rows:
            moved = one._replace(start=one.start + offset, end=one.end + offset)
            definitions.append((document, language, *moved, citer.at(one.start)))
            marks.append((document, one.term, "", 1))
            bracketed = _BRACKETED.match(text, one.end)
            defined.append((row, one.start, one.term, bracketed[1] if bracketed else ""))
        if barren := found.barren_articles():
            warnings[row] = _BARREN.format(barren[0] + f" (and {len(barren) - 1} more)" * (len(barren) > 1))
        marks += [(document, *abbreviation) for abbreviation in find_abbreviations(text, language)]
    *strings, frequencies = zip(*marks, strict=True) if marks else ((),) * 4
    names, terms, expansions = (pa.array(column, pa.string()) for column in strings)
    own = Marks(names, terms, expansions, np.array(frequencies, np.int64))
    return Found(own, _table(definitions, SCHEMAS["definitions"]), warnings, _defined(defined))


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
        for *mark, number in zip(*map(python_strings, strings), counts.tolist(), lists.tolist(), strict=True):
            groups[number, normalise(mark[1]), normalise(mark[2])].append(tuple(mark))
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
