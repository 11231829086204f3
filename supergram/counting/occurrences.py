"""Finds where the listed terms occur."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Indices, Keys, Mask
from supergram.counting.windows import Content, Windows


@dataclass(frozen=True)
class TermFinder:
    """`trail` holds the terms and every window inside one; `rows` gives each its term, or ABSENT."""

    terms: pa.StringArray
    trail: KeyIndex
    rows: Indices
    shortest: int
    longest: int

    @classmethod
    def of(cls, terms: pa.StringArray, keys: Keys, content: Content) -> "TermFinder":
        """`content` has one part for each term, and `keys` its key."""
        lengths = np.diff(content.bounds)
        longest = int(lengths.max(initial=1))
        _, *inner = content.windows(longest)
        trail = KeyIndex(np.concatenate([keys, *(windows.keys for windows in inner)]))
        # One more at the end, for the index ABSENT.
        rows = np.append(np.where(trail.firsts < len(keys), trail.firsts, ABSENT), ABSENT).astype(np.int32)
        return cls(terms, KeyIndex(trail.distinct.copy()), rows, int(lengths.min(initial=longest)), longest)

    def matches(self, content: Content) -> tuple[Indices, Indices, Indices]:
        """The term, first position and last position of every occurrence, in the order of the text."""
        nothing = np.zeros(0, np.int32)
        found = [(nothing, nothing, nothing)]

        def follow(windows: Windows) -> Mask:
            steps = self.trail.find(windows.keys)
            rows = self.rows[steps]
            listed = np.flatnonzero(rows != ABSENT)
            firsts = windows.positions[listed]
            found.append((rows[listed], firsts, firsts + np.int32(windows.length - 1)))
            return np.not_equal(steps, ABSENT)

        for windows in content.windows(self.longest, keep=follow):
            if windows.length == self.shortest == 1:
                follow(windows)
        rows, firsts, lasts = (np.concatenate(column) for column in zip(*found, strict=True))
        order = np.argsort(firsts, kind="stable")
        return rows[order], firsts[order], lasts[order]

    def occurrences(self, content: Content) -> pa.Table:
        """Rows of the `occurrences` table. Its strings are dictionary-encoded, for speed."""
        segment = content.segment
        rows, firsts, lasts = self.matches(content)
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
