"""The terms that a text marks itself, by defining or abbreviating them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.arrays.types import Counts, Indices
from supergram.corpus.segment import Marks
from supergram.language.tokens.normal_forms import normalise
from supergram.legal.glossary.abbreviations import find_abbreviations
from supergram.legal.glossary.definitions import find_definitions
from supergram.model.schemas import SCHEMAS

_MERGED = pa.schema(
    {"list": pa.int32(), "term": pa.string()}
    | {"expansion": pa.string(), "frequency": pa.int64(), "documents": pa.int64()}
)


def find_marks(batch: pa.Table, rows: Counts, language: str) -> tuple[Marks, pa.Table]:
    """For some rows of a batch: their marks, and their rows of the `definitions` table."""
    marks: list[tuple[str, str, str, int]] = []
    definitions = []
    texts = batch["text"].chunk(0)
    documents, offsets = python_strings(batch["document"].chunk(0)), batch["offset"].to_numpy().tolist()
    for row in rows.tolist():
        document, offset, text = documents[row], offsets[row], texts[row].as_py()
        for term, definition, provision, start, end, refers in find_definitions(text, language):
            definitions.append(
                (document, language, term, definition, provision, start + offset, end + offset, refers)
            )
            marks.append((document, term, "", 1))
        marks += [(document, *abbreviation) for abbreviation in find_abbreviations(text, language)]
    *strings, frequencies = zip(*marks, strict=True) if marks else ((),) * 4
    names, terms, expansions = (pa.array(column, pa.string()) for column in strings)
    return Marks(names, terms, expansions, np.array(frequencies, np.int64)), _table(
        definitions, SCHEMAS["definitions"]
    )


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
