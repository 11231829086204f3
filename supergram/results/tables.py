"""The schema and the order of each table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Counts
from supergram.methods.blend.reasons import REASONS
from supergram.reading.document import Rejection, well_formed

_TEXT, _COUNT, _SCORE = pa.string(), pa.int64(), pa.float64()
_ROWS_PER_CHUNK = 1 << 18

_DOCUMENT = (
    {"document": _TEXT, "source": _TEXT, "id": _TEXT, "language": _TEXT, "title": _TEXT}
    | {"celex": _TEXT, "eli": _TEXT, "date": pa.date32(), "words": _COUNT, "characters": _COUNT}
    | {"text": _TEXT, "hash": _TEXT, "offset": _COUNT, "whole": pa.bool_()}
)

SCHEMAS = {
    "terms": pa.schema(
        {"term": _TEXT, "kind": _TEXT, "words": _COUNT, "frequency": _COUNT, "documents": _COUNT}
        | {"score": _SCORE, "rank": _COUNT, "accepted": pa.bool_(), "known": pa.bool_()}
        | dict.fromkeys(("c_value", "pmi", "swf", "cps2"), _SCORE)
        | {"variants": pa.list_(_TEXT), "language": _TEXT, "document": _TEXT}
        | {"reasons": pa.struct(dict.fromkeys(REASONS, pa.float32()))}
    ),
    # Never null, which makes the largest table a third quicker to write.
    "occurrences": pa.schema(
        [pa.field(name, _TEXT, nullable=False) for name in ("document", "language", "term")]
        + [pa.field(name, _COUNT, nullable=False) for name in ("start", "end")]
    ),
    "documents": pa.schema(_DOCUMENT),
    "set_aside": pa.schema(_DOCUMENT | {"reason": _TEXT}),
    "abbreviations": pa.schema(
        {"abbreviation": _TEXT, "expansion": _TEXT, "frequency": _COUNT, "documents": _COUNT}
        | {"language": _TEXT, "document": _TEXT}
    ),
    "definitions": pa.schema(
        {"document": _TEXT, "language": _TEXT, "term": _TEXT, "definition": _TEXT, "provision": _TEXT}
        | {"start": _COUNT, "end": _COUNT, "refers_elsewhere": pa.bool_()}
    ),
    "lists": pa.schema(
        {"language": _TEXT, "document": _TEXT, "words": _COUNT, "threshold": _COUNT, "terms": _COUNT}
    ),
    "changes": pa.schema(
        {"run": _COUNT, "time": pa.timestamp("ms", "UTC"), "term": _TEXT, "change": _TEXT}
        | {
            "before": _COUNT,
            "after": _COUNT,
            "documents": pa.list_(_TEXT),
            "language": _TEXT,
            "document": _TEXT,
        }
    ),
    "rejected": pa.schema({"source": _TEXT, "reason": _TEXT}),
}
# What only `update` reads.
STORE_SCHEMAS = {
    "files": pa.schema({"path": _TEXT, "name": _TEXT, "stamp": _TEXT, "has_leftovers": pa.bool_()}),
    "segments": pa.schema(
        {"unit": _COUNT, "file": _TEXT, "signature": _TEXT, "language": _TEXT}
        | dict.fromkeys(("words", "documents", "own_words", "checksum"), _COUNT)
    ),
}

_ORDERS = {
    "terms": ("document", "language", "rank"),
    "documents": ("document", "offset"),
    "abbreviations": ("document", "language", "abbreviation", "expansion"),
    "definitions": ("document", "start", "term"),
    "set_aside": ("document", "offset"),
    "changes": ("run", "change", "language", "document", "term"),
    "lists": ("document", "language"),
    "rejected": ("source", "reason"),
}


@cache
def no_rows(name: str) -> pa.Table:
    return SCHEMAS[name].empty_table()


def conform(name: str, table: pa.Table, **more: Any) -> pa.Table:
    """The table's own columns, in order. `more` adds arrays or constants; the rest are empty or null."""
    if not len(table):
        return no_rows(name)
    given = dict(zip(table.column_names, table.columns, strict=True)) | more
    columns = [_column(given.get(field.name), field.type, len(table)) for field in SCHEMAS[name]]
    return pa.Table.from_arrays(columns, schema=SCHEMAS[name])


def _column(given: Any, kind: pa.DataType, rows: int) -> Any:
    if isinstance(given, pa.Array | pa.ChunkedArray | np.ndarray):
        return given
    if given is None and not pa.types.is_list(kind):
        return pa.nulls(rows, kind)
    return pa.repeat(pa.scalar([] if given is None else given, kind), rows)


def every_form(terms: pa.Table) -> tuple[pa.StringArray, Counts]:
    """Each `term`, then all their `variants`, and the row of each."""
    variants = terms["variants"].combine_chunks()
    rows = np.append(np.arange(len(terms)), variants.value_parent_indices().to_numpy()).astype(np.int64)
    return pa.concat_arrays([terms["term"].combine_chunks(), variants.flatten()]), rows


def rejected_table(rejections: Iterable[Rejection]) -> pa.Table:
    rows = [{"source": well_formed(source), "reason": well_formed(reason)} for source, reason in rejections]
    return pa.Table.from_pylist(rows, SCHEMAS["rejected"]) if rows else no_rows("rejected")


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
