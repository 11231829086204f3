"""Gives the candidates their text, each from the one occurrence that its row points to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.strings import strings_of, take_strings, utf8_buffers
from supergram.arrays.types import Bytes, Counts, Indices
from supergram.counting.best_forms import choose_forms
from supergram.counting.passes import Findings, Gathered, Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

Spelled = tuple[Counts, pa.StringArray]
_SPACE, _APOSTROPHE = b" '"


@dataclass(frozen=True)
class SpellCandidates(Pass):
    """Finds `texts` and, if variants were counted, `other_forms`."""

    keep_case: bool = False

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Spelled]]:
        tally, vocabulary = _to_spell(findings), content.segment.vocabulary
        rows = tally.rows_in(content.segment.id)
        words = vocabulary.cased() if self.keep_case else vocabulary.words
        firsts, lasts = tally["first"].take(rows), tally["last"].take(rows)
        yield (
            0,
            (rows, strings_of(*_spell(firsts, lasts, content.segment.tokens.forms, *utf8_buffers(words)))),
        )

    def accumulator(self) -> Gathered:
        return Gathered()

    def conclude(self, shards: Iterable[tuple[int, list[Spelled]]], findings: Findings) -> Findings:
        rows, pieces = zip(*(piece for _, pieces in shards for piece in pieces), strict=True)
        places = np.empty(len(_to_spell(findings)), np.int64)
        places[np.concatenate(rows)] = np.arange(len(places))
        texts = take_strings(pa.concat_arrays(pieces), places)
        if findings.variants is None:
            return replace(findings, texts=texts)
        best, others = choose_forms(texts, findings.variants)
        is_found = np.bincount(findings.variants["row"], minlength=len(findings.candidates)) > 0
        return replace(findings.keeping(is_found), texts=best, other_forms=others, variants=None)


def _to_spell(findings: Findings) -> Tally:
    return findings.candidates if findings.variants is None else findings.variants


@kernel
def _spell(
    firsts: Indices, lasts: Indices, forms: Indices, data: Bytes, word_bounds: Indices
) -> tuple[Bytes, Indices]:
    """The words from each first token to its last, with one space between them, and none after "l'"."""
    size = 0
    for row in range(len(firsts)):
        for form in forms[firsts[row] : lasts[row] + 1]:
            size += word_bounds[form + 1] - word_bounds[form] + 1
    text, bounds = np.empty(size, np.uint8), np.zeros(len(firsts) + 1, np.int32)
    end = 0
    for row in range(len(firsts)):
        for token in range(firsts[row], lasts[row] + 1):
            for at in range(word_bounds[forms[token]], word_bounds[forms[token] + 1]):
                text[end] = data[at]
                end += 1
            text[end] = _SPACE
            end += token < lasts[row] and text[end - 1] != _APOSTROPHE
        bounds[row + 1] = end
    return text[:end], bounds
