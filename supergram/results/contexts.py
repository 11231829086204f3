"""Occurrences with the words around them."""

import re
from typing import NamedTuple

import pyarrow as pa

from supergram.legal.provisions import Provisions
from supergram.results.result import Result

_LINE_BREAK = re.compile(r"[\n\r]")


class Context(NamedTuple):
    document: str
    start: int
    provision: str | None
    before: str
    match: str
    after: str


def contexts_of(result: Result, occurrences: pa.Table, width: int) -> list[Context]:
    """For each row, its provision and up to `width` characters of its line on either side."""
    texts = result.texts(occurrences["document"].unique().to_pylist())
    provisions = {name: Provisions(text) for name, text in texts.items()}
    contexts = []
    for row in occurrences.to_pylist():
        name, start, end = row["document"], row["start"], row["end"]
        before = _LINE_BREAK.split(texts[name][max(0, start - width) : start])[-1]
        after = _LINE_BREAK.split(texts[name][end : end + width])[0]
        contexts.append(
            Context(name, start, provisions[name].at(start), before, texts[name][start:end], after)
        )
    return contexts
