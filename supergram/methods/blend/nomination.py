"""Finds blend's candidates: what is frequent in the corpus, or in any one document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from supergram.arrays.types import Bytes, Counts, Keys
from supergram.counting.counted import Counted
from supergram.counting.lists import Lists
from supergram.counting.ngrams import commonest, threshold_for
from supergram.counting.passes import Pass
from supergram.counting.sieve import FULL, Sieve, SieveNgrams
from supergram.counting.tally import Tally, count_spans
from supergram.counting.windows import Content, Spans
from supergram.methods.blend.shapes import noun_phrases


class SievePhrases(SieveNgrams):
    def amounts(self, content: Content) -> tuple[Keys, Bytes]:
        """What a document nominates fills its counter."""
        phrases, _ = noun_phrases(content, self.longest)
        tally = count_spans(content, phrases, _document_thresholds(content, self.lists))
        amounts = np.where(tally["nominated"], FULL, np.minimum(tally["frequency"], FULL))
        return tally.keys, amounts.astype(np.uint8)


@dataclass(frozen=True)
class CountPhrases(Pass[Counted]):
    """Its `counts` are of words. Those of the candidates are provisional."""

    lists: Lists
    sieve: Sieve | None
    longest: int

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        phrases, must_recur = noun_phrases(content, self.longest)
        kept = np.flatnonzero(self.sieve.passes(phrases)) if self.sieve else np.arange(len(must_recur))
        words = Spans(np.arange(len(content), dtype=np.int32), np.ones(len(content), np.uint8), content.keys)
        spans = Spans(
            *(np.concatenate([own, other[kept]]) for own, other in zip(words, phrases, strict=True))
        )
        recurring = np.concatenate([np.zeros(len(content), np.int64), must_recur[kept]])
        tally = count_spans(content, spans, _document_thresholds(content, self.lists), must_recur=recurring)
        return tally.shards(self.lists.shard_count)

    def prune(self, total: Tally) -> Tally:
        threshold = total.per_row(self.lists.thresholds)
        least = np.where(total["must_recur"], np.maximum(threshold, 2), threshold)
        return total.where((total["frequency"] >= least) | (total["nominated"] > 0))

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Counted:
        found, lists = commonest(shards, self.lists, 1)
        is_word = found["length"] == 1
        return Counted(
            lists, Tally(found.keys[is_word], {"frequency": found["frequency"][is_word]}, {}), found
        )


def _document_thresholds(content: Content, lists: Lists) -> Counts:
    """For each part, or 0, which no count equals. None is below 2, and --min-frequency replaces them all."""
    words = content.segment.parts.words
    is_lower = (lists.thresholds[content.part_lists] > 2) & (not lists.settings.min_frequency)
    thresholds = np.zeros(len(words), np.int64)
    thresholds[is_lower] = list(map(threshold_for, words[is_lower].tolist()))
    return thresholds
