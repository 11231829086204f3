"""The order of each table's rows."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Counts
from supergram.model.schemas import SCHEMAS, no_rows

_ROWS_PER_CHUNK = 1 << 18
_ORDERS = {
    "terms": ("document", "language", "rank"),
    "documents": ("document", "offset"),
    "abbreviations": ("document", "language", "abbreviation", "expansion"),
    "definitions": ("document", "start", "term"),
    "set_aside": ("document", "offset"),
    "changes": ("run", "change", "language", "document", "term"),
    "equivalents": ("language", "other_language", "term", "rank"),
    "alignments": ("document", "other_document", "start"),
    "lists": ("document", "language"),
    "rejected": ("source", "reason"),
}


def every_form(terms: pa.Table) -> tuple[pa.StringArray, Counts]:
    """Each `term`, then all their `variants`, and the row of each."""
    variants = terms["variants"].combine_chunks()
    rows = np.append(np.arange(len(terms)), variants.value_parent_indices().to_numpy()).astype(np.int64)
    return pa.concat_arrays([terms["term"].combine_chunks(), variants.flatten()]), rows


def assemble(name: str, chunks: Sequence[pa.Table]) -> pa.Table:
    """One table from chunks in any order, sorted so that equal results are equal tables."""
    if not (chunks := [chunk for chunk in chunks if len(chunk)]):
        return no_rows(name)
    if name == "occurrences":
        return pa.concat_tables(
            piece for group in _overlapping(chunks) for piece in _sorted_occurrences(group)
        )
    table = pa.concat_tables(chunks)
    if len(table) == 1:
        return table.cast(SCHEMAS[name])
    order = pc.sort_indices(table, [(column, "ascending") for column in _ORDERS[name]])
    if "text" in table.column_names:
        # `take` joins the chunks, and a plain string column holds only 2 GiB.
        text = table.schema.get_field_index("text")
        table = table.set_column(text, "text", table["text"].cast(pa.large_string())).take(order)
        return table if table["text"].nbytes >= 1 << 31 else table.cast(SCHEMAS[name])
    return table.take(order).cast(SCHEMAS[name])


def _overlapping(chunks: Sequence[pa.Table]) -> Iterator[list[pa.Table]]:
    """The chunks of `occurrences` in groups that follow one another, so that each can be sorted alone."""
    group: list[pa.Table] = []
    reach = ("", -1)
    for (first, last), chunk in sorted(zip(map(_extent, chunks), chunks, strict=True), key=itemgetter(0)):
        if group and first > reach:
            yield group
            group = []
        group.append(chunk)
        reach = max(reach, last)
    yield group


def _extent(chunk: pa.Table) -> tuple[tuple[str, int], tuple[str, int]]:
    """A document and a start that no row comes before, and a pair that none comes after."""
    names = pc.min_max(pa.chunked_array([piece.dictionary for piece in chunk["document"].chunks])).as_py()
    starts = pc.min_max(chunk["start"]).as_py()
    return (names["min"], starts["min"]), (names["max"], starts["max"])


def _sorted_occurrences(chunks: list[pa.Table]) -> Iterator[pa.Table]:
    """Sorts while the strings are still dictionary-encoded. One start's rows already come shortest first."""
    table = pa.concat_tables(chunks).unify_dictionaries().combine_chunks()
    documents = table["document"].chunk(0)
    places = pc.rank(documents.dictionary).to_numpy().astype(np.int64)[documents.indices.to_numpy()]
    starts = table["start"].to_numpy()
    places *= starts.max() + 1
    places += starts
    order = np.argsort(places, kind="stable")
    del places  # A chunk at a time from here on, since this table is by far the largest.
    for at in range(0, len(order), _ROWS_PER_CHUNK):
        yield table.take(order[at : at + _ROWS_PER_CHUNK]).cast(SCHEMAS["occurrences"])
