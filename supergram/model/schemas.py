"""The schema of each table."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from supergram.model.reasons import REASONS
from supergram.model.rejection import Rejection, well_formed

_TEXT, _COUNT, _SCORE = pa.string(), pa.int64(), pa.float64()

_DOCUMENT = (
    {"document": _TEXT, "source": _TEXT, "id": _TEXT, "language": _TEXT, "title": _TEXT}
    | {"celex": _TEXT, "eli": _TEXT, "date": pa.date32(), "words": _COUNT, "characters": _COUNT}
    | {"text": _TEXT, "hash": _TEXT, "offset": _COUNT, "whole": pa.bool_(), "structure": _TEXT}
)

SCHEMAS = {
    "terms": pa.schema(
        {"term": _TEXT, "kind": _TEXT, "words": _COUNT, "frequency": _COUNT, "documents": _COUNT}
        | {"score": _SCORE, "rank": _COUNT, "accepted": pa.bool_(), "known": pa.bool_()}
        | dict.fromkeys(("c_value", "pmi", "swf", "cps2"), _SCORE)
        | {"variants": pa.list_(_TEXT), "language": _TEXT, "document": _TEXT}
        | {"reasons": pa.struct(dict.fromkeys(REASONS, pa.float32()))}
        | {"key": _TEXT, "part_of_speech": _TEXT, "gender": _TEXT}
    ),
    # Never null, which makes the largest table a third quicker to write.
    "occurrences": pa.schema(
        [pa.field(name, _TEXT, nullable=False) for name in ("document", "language", "term")]
        + [pa.field(name, _COUNT, nullable=False) for name in ("start", "end")]
    ),
    "documents": pa.schema(_DOCUMENT | {"warning": _TEXT}),
    "set_aside": pa.schema(_DOCUMENT | {"reason": _TEXT}),
    "abbreviations": pa.schema(
        {"abbreviation": _TEXT, "expansion": _TEXT, "frequency": _COUNT, "documents": _COUNT}
        | {"language": _TEXT, "document": _TEXT}
    ),
    "definitions": pa.schema(
        {"document": _TEXT, "language": _TEXT, "term": _TEXT, "definition": _TEXT, "provision": _TEXT}
        | {"start": _COUNT, "end": _COUNT, "refers_elsewhere": pa.bool_()}
        | {"reach": _TEXT, "citation": _TEXT}
    ),
    "equivalents": pa.schema(
        {"language": _TEXT, "term": _TEXT, "other_language": _TEXT, "equivalent": _TEXT}
        | {"rank": _COUNT, "score": _SCORE, "together": _COUNT, "accepted": pa.bool_()}
    ),
    "alignments": pa.schema(
        {"document": _TEXT, "start": _COUNT, "end": _COUNT}
        | {"other_document": _TEXT, "other_start": _COUNT, "other_end": _COUNT}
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


def rejected_table(rejections: Iterable[Rejection]) -> pa.Table:
    rows = [{"source": well_formed(source), "reason": well_formed(reason)} for source, reason in rejections]
    return pa.Table.from_pylist(rows, SCHEMAS["rejected"]) if rows else no_rows("rejected")
