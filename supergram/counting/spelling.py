"""Gives the candidates their text, each from the one occurrence that its row points to."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import bounds_of, spread
from supergram.arrays.types import Counts, Indices
from supergram.counting.passes import Findings, Pass
from supergram.counting.windows import Content

Spelled = tuple[Counts, pa.StringArray]


class _Gathered(list[Spelled]):
    add = list.append

    def pieces(self) -> list[Spelled]:
        return self

    total = pieces


class SpellCandidates(Pass):
    """Finds `texts`."""

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Spelled]]:
        assert findings.candidates is not None
        rows = findings.candidates.rows_in(content.segment.id)
        positions, lengths = findings.candidates["position"][rows], findings.candidates["length"][rows]
        texts = _spell(content, content.tokens[positions], content.tokens[positions + lengths - 1])
        yield 0, (rows, texts)

    def accumulator(self) -> _Gathered:
        return _Gathered()

    def conclude(self, shards: Iterable[tuple[int, list[Spelled]]], findings: Findings) -> Findings:
        assert findings.candidates is not None
        rows, texts = zip(*(piece for _, pieces in shards for piece in pieces), strict=True)
        candidates = findings.candidates.take(np.concatenate(rows))
        return replace(findings, candidates=candidates, texts=pa.concat_arrays(texts))


def _spell(content: Content, firsts: Indices, lasts: Indices) -> pa.StringArray:
    """The words from each first token to its last, with one space between them."""
    lengths = lasts - firsts + 1
    words = content.segment.vocabulary.words.take(content.segment.tokens.forms[spread(firsts, lengths)])
    return pc.binary_join(pa.ListArray.from_arrays(bounds_of(lengths), words), " ")
