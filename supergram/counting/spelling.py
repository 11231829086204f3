"""Gives the candidates their text, each from the one occurrence that its row points to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.strings import strings_of, take_strings, utf8_buffers
from supergram.arrays.types import Bytes, Counts, Indices
from supergram.corpus.segment import Segment
from supergram.counting.best_forms import choose_forms
from supergram.counting.counted import Counted, Spelled
from supergram.counting.passes import Gathered, Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

_Texts = tuple[Counts, pa.StringArray]  # Some rows, and the text of each.
_SPACE, _APOSTROPHE, _HYPHEN = b" '-"


@dataclass(frozen=True)
class SpellCandidates(Pass[Spelled]):
    counted: Counted

    accumulator = Gathered

    def scan(self, content: Content) -> Iterator[tuple[int, _Texts]]:
        yield 0, _texts_in(content.segment, self.counted.tally, content.segment.vocabulary.words)

    def conclude(self, shards: Iterable[tuple[int, list[_Texts]]]) -> Spelled:
        return self.counted.spelled(_joined(shards))


@dataclass(frozen=True)
class SpellVariants(Pass[Spelled]):
    """Gives each candidate its best form, and its others. One with no variant is dropped."""

    counted: Counted
    variants: Tally
    keep_case: bool = False

    accumulator = Gathered

    def scan(self, content: Content) -> Iterator[tuple[int, _Texts]]:
        vocabulary = content.segment.vocabulary
        yield (
            0,
            _texts_in(
                content.segment, self.variants, vocabulary.cased() if self.keep_case else vocabulary.words
            ),
        )

    def conclude(self, shards: Iterable[tuple[int, list[_Texts]]]) -> Spelled:
        is_found = np.bincount(self.variants["row"], minlength=len(self.counted.tally)) > 0
        return self.counted.keeping(is_found).spelled(*choose_forms(_joined(shards), self.variants))


def _texts_in(segment: Segment, tally: Tally, words: pa.StringArray) -> _Texts:
    rows = tally.rows_in(segment.id)
    firsts, lasts = tally["first"].take(rows), tally["last"].take(rows)
    return rows, strings_of(*_spell(firsts, lasts, segment.tokens.forms, *utf8_buffers(words)))


def _joined(shards: Iterable[tuple[int, list[_Texts]]]) -> pa.StringArray:
    """In the order of their rows."""
    rows, pieces = zip(*(piece for _, pieces in shards for piece in pieces), strict=True)
    places = np.empty(sum(map(len, rows)), np.int64)
    places[np.concatenate(rows)] = np.arange(len(places))
    return take_strings(pa.concat_arrays(pieces), places)


@kernel
def _spell(
    firsts: Indices, lasts: Indices, forms: Indices, data: Bytes, word_bounds: Indices
) -> tuple[Bytes, Indices]:
    """The words from each first token to its last, with one space between them.

    There is none after "l'" or the Maltese "tal-", and a lone apostrophe closes the word before it.
    """
    size = 0
    for row in range(len(firsts)):
        for form in forms[firsts[row] : lasts[row] + 1]:
            size += word_bounds[form + 1] - word_bounds[form] + 1
    text, bounds = np.empty(size, np.uint8), np.zeros(len(firsts) + 1, np.int32)
    end = 0
    for row in range(len(firsts)):
        for token in range(firsts[row], lasts[row] + 1):
            start, stop = word_bounds[forms[token]], word_bounds[forms[token] + 1]
            is_lone = stop - start == 1
            end -= is_lone and data[start] == _APOSTROPHE and token > firsts[row] and text[end - 1] == _SPACE
            for at in range(start, stop):
                text[end] = data[at]
                end += 1
            text[end] = _SPACE
            is_open = not is_lone and (text[end - 1] == _APOSTROPHE or text[end - 1] == _HYPHEN)
            end += token < lasts[row] and not is_open
        bounds[row + 1] = end
    return text[:end], bounds
