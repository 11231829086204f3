"""The terms that a text marks itself, by defining or abbreviating them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from supergram.glossary.abbreviations import find_abbreviations
from supergram.glossary.definitions import find_definitions
from supergram.results.tables import SCHEMAS
from supergram.tokens.segment import Marks
from supergram.tokens.spelling import normalise


def find_marks(batch: pa.Table, rows: Sequence[int], language: str) -> tuple[Marks, pa.Table]:
    """For some rows of a batch: their marks, and their rows of the `definitions` table."""
    marks: list[tuple[str, str, str, int]] = []
    definitions = []
    for row in rows:
        document, offset, text = (batch[column][row].as_py() for column in ("document", "offset", "text"))
        for found in find_definitions(text, language):
            span = {"start": found.start + offset, "end": found.end + offset}
            definitions.append(found._asdict() | span | {"document": document, "language": language})
            marks.append((document, found.term, "", 1))
        marks += [(document, *abbreviation) for abbreviation in find_abbreviations(text, language)]
    *strings, frequencies = zip(*marks, strict=True) if marks else ((),) * 4
    documents, terms, expansions = (pa.array(column, pa.string()) for column in strings)
    return Marks(documents, terms, expansions, np.array(frequencies, np.int64)), pa.Table.from_pylist(
        definitions, SCHEMAS["definitions"]
    )


def merge_marks(pieces: Iterable[pa.Table]) -> pa.Table:
    """One row for each `term` and `expansion`, whatever their case, as most of their documents write them."""
    groups = defaultdict(list)
    for piece in pieces:
        for mark in zip(*(piece[name].to_pylist() for name in Marks._fields), strict=True):
            groups[normalise(mark[1]), normalise(mark[2])].append(mark)
    rows = []
    for marks in groups.values():
        documents, terms, expansions, frequencies = zip(*marks, strict=True)
        spellings = Counter(zip(terms, expansions, strict=True))
        term, expansion = max(spellings, key=lambda pair: (spellings[pair], pair))
        rows.append((term, expansion, sum(frequencies), len(set(documents))))
    schema = pa.schema(
        {"term": pa.string(), "expansion": pa.string(), "frequency": pa.int64(), "documents": pa.int64()}
    )
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()
