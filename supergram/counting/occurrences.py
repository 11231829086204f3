"""Finds where the listed terms occur."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Indices
from supergram.counting.matches import Matches, PhraseFinder
from supergram.counting.windows import Content
from supergram.results.tables import SCHEMAS

_SCHEMA = pa.schema(
    field.with_type(pa.dictionary(pa.int32(), field.type)) if field.type == pa.string() else field
    for field in SCHEMAS["occurrences"]
)


@dataclass(frozen=True)
class TermFinder:
    terms: pa.StringArray
    phrases: PhraseFinder
    literal: PhraseFinder | None = None

    def occurrences(self, content: Content) -> pa.Table:
        """Rows of the `occurrences` table, in the text's order. Strings are dictionary-encoded, for speed."""
        segment = content.segment
        found = [_in_tokens(content, self.phrases.matches(content))]
        if self.literal:
            found.append(_in_tokens(*self.literal.literal_matches(content)))
        rows, firsts, lasts = (np.concatenate(column) for column in zip(*found, strict=True))
        order = np.argsort(firsts.astype(np.int64) << 32 | lasts, kind="stable")
        rows, firsts, lasts = rows[order], firsts[order], lasts[order]
        in_each_part = np.diff(np.searchsorted(firsts, segment.tokens.bounds))
        parts = np.repeat(np.arange(len(in_each_part), dtype=np.int32), in_each_part)
        offsets = segment.parts.offsets[parts]
        present = KeyIndex(rows.astype(np.uint64))
        columns = [
            _encoded(parts, segment.parts.documents),
            _encoded(np.zeros(len(rows), np.int32), pa.array([segment.language])),
            _encoded(present.groups, self.terms.take(present.distinct)),
            offsets + segment.tokens.starts.take(firsts),
            offsets + segment.ends(lasts),
        ]
        return pa.table(columns, schema=_SCHEMA)


def _in_tokens(content: Content, matches: Matches) -> tuple[Indices, Indices, Indices]:
    rows, firsts, lasts = matches
    return rows, content.tokens.take(firsts), content.tokens.take(lasts)


def _encoded(indices: Indices, strings: pa.StringArray) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(indices, strings, safe=False)
