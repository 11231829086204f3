"""Finds where the listed terms occur."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import take_strings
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
        matches = self.phrases.matches(content).in_tokens(content)
        if self.literal:
            literal, more = self.literal.literal_matches(content)
            matches = _merged(matches, more.in_tokens(literal))
        parts, starts, ends = segment.locate(matches.firsts, matches.lasts)
        columns = [
            _encoded(parts, segment.parts.documents),
            _encoded(np.zeros(len(parts), np.int32), pa.array([segment.language], pa.string())),
            _encoded(matches.present.groups, take_strings(self.terms, matches.present.rows)),
            starts,
            ends,
        ]
        return pa.table(columns, schema=_SCHEMA)


def _merged(many: Matches, few: Matches) -> Matches:
    if not len(few.rows):
        return many
    spans, other_spans = (side.firsts.astype(np.int64) << 32 | side.lasts for side in (many, few))
    places = np.searchsorted(spans, other_spans, side="right")
    return Matches(*(np.insert(column, places, other) for column, other in zip(many, few, strict=True)))


def _encoded(indices: Indices, strings: pa.StringArray) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(indices, strings, safe=False)
