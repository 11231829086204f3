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
from supergram.counting.tally import Tally, concatenate, count_spans
from supergram.counting.windows import Content
from supergram.methods.blend.shapes import noun_phrases, single_words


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
        if self.sieve:
            kept = np.flatnonzero(self.sieve.passes(phrases))
            phrases, must_recur = phrases.take(kept), must_recur.take(kept)
        thresholds = _document_thresholds(content, self.lists)
        of_words = count_spans(content, single_words(content), thresholds)
        of_words.sums["must_recur"] = np.zeros(len(of_words), np.int64)
        of_phrases = count_spans(content, phrases, thresholds, must_recur=must_recur.astype(np.int64))
        return concatenate([of_words, of_phrases]).shards(self.lists.shard_count)

    def prune(self, total: Tally) -> Tally:
        """In an archive, what must recur does so more than twice: its documents repeat whole sentences."""
        frequency, threshold = total["frequency"], total.per_row(self.lists.thresholds)
        recurs = (total["must_recur"] == 0) | (frequency >= np.clip(threshold, 2, 3))
        return total.where(recurs & ((frequency >= threshold) | (total["nominated"] > 0)))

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
