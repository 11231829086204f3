"""Occurrences with the words around them."""

import re
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from supergram.results.result import Result

_LINE_BREAK = re.compile(r"[\n\r]")


class Context(NamedTuple):
    document: str
    start: int
    before: str
    match: str
    after: str


def contexts_of(result: Result, occurrences: pa.Table, width: int) -> list[Context]:
    """For each row, up to `width` characters of its line on either side."""
    names = occurrences["document"].unique()
    rows = result.select("documents", lambda chunk: chunk.filter(pc.is_in(chunk["document"], names)))
    offsets, texts = defaultdict(list), defaultdict(list)
    for row in rows.select(["document", "offset", "text"]).to_pylist():
        offsets[row["document"]].append(row["offset"])
        texts[row["document"]].append(row["text"])
    contexts = []
    for row in occurrences.to_pylist():
        name = row["document"]
        piece = bisect_right(offsets[name], row["start"]) - 1
        text, start, end = (
            texts[name][piece],
            row["start"] - offsets[name][piece],
            row["end"] - offsets[name][piece],
        )
        before = _LINE_BREAK.split(text[max(0, start - width) : start])[-1]
        after = _LINE_BREAK.split(text[end : end + width])[0]
        contexts.append(Context(name, row["start"], before, text[start:end], after))
    return contexts
