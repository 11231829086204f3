"""Gives the candidates their text, each from the one occurrence that its row points to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import bounds_of, spread
from supergram.arrays.types import Counts, Indices
from supergram.counting.best_forms import choose_forms
from supergram.counting.passes import Findings, Gathered, Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

Spelled = tuple[Counts, pa.StringArray]


@dataclass(frozen=True)
class SpellCandidates(Pass):
    """Finds `texts` and, if variants were counted, `other_forms`."""

    keep_case: bool = False

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Spelled]]:
        tally, vocabulary = _to_spell(findings), content.segment.vocabulary
        rows = tally.rows_in(content.segment.id)
        positions, lengths = tally["position"][rows], tally["length"][rows]
        words = vocabulary.cased() if self.keep_case else vocabulary.words
        yield 0, (rows, _spell(content, words, positions, positions + lengths - 1))

    def accumulator(self) -> Gathered:
        return Gathered()

    def conclude(self, shards: Iterable[tuple[int, list[Spelled]]], findings: Findings) -> Findings:
        rows, pieces = zip(*(piece for _, pieces in shards for piece in pieces), strict=True)
        texts = pa.concat_arrays(pieces).take(np.argsort(np.concatenate(rows)))
        if findings.variants is None:
            return replace(findings, texts=texts)
        best, others = choose_forms(texts, findings.variants)
        is_found = np.bincount(findings.variants["row"], minlength=len(findings.candidates)) > 0
        return replace(
            findings if is_found.all() else findings.keeping(is_found),
            finder=None,
            texts=best,
            other_forms=others,
            variants=None,
        )


def _to_spell(findings: Findings) -> Tally:
    return findings.candidates if findings.variants is None else findings.variants


def _spell(content: Content, words: pa.StringArray, firsts: Indices, lasts: Indices) -> pa.StringArray:
    """The words from each first position to its last, with one space between them, and none after "l'"."""
    starts = content.tokens[firsts]
    lengths = content.tokens[lasts] - starts + 1
    tokens = words.take(content.segment.tokens.forms[spread(starts, lengths)])
    return pc.replace_substring(
        pc.binary_join(pa.ListArray.from_arrays(bounds_of(lengths), tokens), " "), "' ", "'"
    )
