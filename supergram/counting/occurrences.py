"""Finds where the listed terms occur."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings, take_strings
from supergram.arrays.types import Counts, Indices
from supergram.counting.finders import LiteralFinder, PhraseFinder
from supergram.counting.matches import Matches
from supergram.counting.windows import Content
from supergram.model.schemas import SCHEMAS

_SCHEMA = pa.schema(
    field.with_type(pa.dictionary(pa.int32(), field.type)) if field.type == pa.string() else field
    for field in SCHEMAS["occurrences"]
)


@dataclass(frozen=True)
class TermFinder:
    terms: pa.StringArray
    phrases: PhraseFinder
    literal: LiteralFinder | None = None

    def matches(self, content: Content) -> Matches:
        """In tokens."""
        matches = self.phrases.matches(content).in_tokens(content)
        return _merged(matches, self.literal.matches(content)) if self.literal else matches

    def occurrences(self, content: Content) -> pa.Table:
        """Rows of the `occurrences` table, in the text's order. Strings are dictionary-encoded, for speed."""
        segment, matches = content.segment, self.matches(content)
        parts, starts, ends = segment.locate(matches.firsts, matches.lasts)
        numbers, terms = matches.present.groups, take_strings(self.terms, matches.present.rows)
        if content.lists is not None:  # A term may be in several, and a dictionary should hold it once.
            distinct = KeyIndex(hash_strings(terms))
            numbers, terms = distinct.groups.take(numbers), take_strings(terms, distinct.firsts)
        columns = [
            _encoded(parts, segment.parts.documents),
            _encoded(np.zeros(len(parts), np.int32), pa.array([segment.language], pa.string())),
            _encoded(numbers, terms),
            starts,
            ends,
        ]
        return pa.table(columns, schema=_SCHEMA)


def _merged(many: Matches, few: Matches) -> Matches:
    if not len(few.rows):
        return many
    places = _places(many.firsts, many.lasts, few.firsts, few.lasts)
    return Matches(*(np.insert(column, places, other) for column, other in zip(many, few, strict=True)))


@kernel
def _places(firsts: Indices, lasts: Indices, new_firsts: Indices, new_lasts: Indices) -> Counts:
    """Where each new span belongs among the others. Both are in order."""
    places = np.empty(len(new_firsts), np.int64)
    place = 0
    for new in range(len(places)):
        while place < len(firsts) and (firsts[place], lasts[place]) <= (new_firsts[new], new_lasts[new]):
            place += 1
        places[new] = place
    return places


def _encoded(indices: Indices, strings: pa.StringArray) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(indices, strings, safe=False)
