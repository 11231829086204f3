"""Finds where the listed terms occur."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Indices
from supergram.counting.matches import PhraseFinder
from supergram.counting.windows import Content


@dataclass(frozen=True)
class TermFinder:
    terms: pa.StringArray
    phrases: PhraseFinder

    def occurrences(self, content: Content) -> pa.Table:
        """Rows of the `occurrences` table. Its strings are dictionary-encoded, for speed."""
        segment = content.segment
        matches = self.phrases.matches(content)
        rows, firsts, lasts = matches.take(np.argsort(matches.firsts, kind="stable"))
        parts = content.parts[firsts]
        offsets = segment.parts.offsets[parts]
        present = KeyIndex(rows.astype(np.uint64))
        return pa.table(
            {
                "document": _encoded(parts, segment.parts.documents),
                "language": _encoded(np.zeros(len(rows), np.int32), pa.array([segment.language])),
                "term": _encoded(present.groups, self.terms.take(present.distinct)),
                "start": offsets + segment.tokens.starts[content.tokens[firsts]],
                "end": offsets + segment.ends(content.tokens[lasts]),
            }
        )


def _encoded(indices: Indices, strings: pa.StringArray) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(indices, strings, safe=False)
