"""Finds blend's candidates: what is frequent in the corpus, or in any one document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from supergram.arrays.keys import ABSENT
from supergram.arrays.types import Bytes, Counts, Keys, Mask
from supergram.counting.counted import Counted
from supergram.counting.lists import Lists
from supergram.counting.ngrams import commonest, threshold_for
from supergram.counting.passes import Pass
from supergram.counting.sieve import FULL, Sieve, SieveNgrams
from supergram.counting.tally import Tally, concatenate, count_spans, merge
from supergram.counting.totals import Totals
from supergram.counting.windows import Content, Spans
from supergram.methods.blend.shapes import noun_phrases, single_words


@dataclass(frozen=True)
class SievePhrases(SieveNgrams):
    """In an update it is for the old segments, and passes what the new ones hold and the totals lack."""

    earlier: Totals | None

    def amounts(self, content: Content) -> tuple[Keys, Bytes]:
        """What a document nominates fills its counter."""
        if self.earlier:
            return self._lacking(content, self.earlier)
        phrases, _ = noun_phrases(content, self.longest)
        tally = count_spans(content, phrases, _document_thresholds(content, self.lists))
        amounts = np.where(tally["nominated"], FULL, np.minimum(tally["frequency"], FULL))
        return tally.keys, amounts.astype(np.uint8)

    def _lacking(self, content: Content, earlier: Totals) -> tuple[Keys, Bytes]:
        keys = np.zeros(0, np.uint64)
        if not content.was_counted:
            keys = np.append(single_words(content).keys, noun_phrases(content, self.longest)[0].keys)
            keys = keys[~_holds(earlier, keys)]
        return keys, np.full(len(keys), FULL, np.uint8)


@dataclass(frozen=True)
class CountPhrases(Pass[Counted]):
    """Its `counts` are of words. Those of the candidates are provisional."""

    lists: Lists
    sieve: Sieve | None
    longest: int
    earlier: Totals | None

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        words, (phrases, must_recur) = single_words(content), noun_phrases(content, self.longest)
        if content.was_counted:
            words = words.take(self._wanted(words))
        if content.was_counted or (self.sieve and not self.earlier):
            kept = self._wanted(phrases)
            phrases, must_recur = phrases.take(kept), must_recur.take(kept)
        thresholds = _document_thresholds(content, self.lists)
        of_words = count_spans(content, words, thresholds)
        of_words.sums["must_recur"] = np.zeros(len(of_words), np.int64)
        of_phrases = count_spans(content, phrases, thresholds, must_recur=must_recur.astype(np.int64))
        return concatenate([of_words, of_phrases]).shards(self.lists.shard_count)

    def _wanted(self, spans: Spans) -> Counts:
        rows = np.flatnonzero(self.sieve.passes(spans)) if self.sieve else np.arange(len(spans.keys))
        return rows[~_holds(self.earlier, spans.keys[rows])] if self.earlier else rows

    def prune(self, total: Tally) -> Tally:
        """In an archive, what must recur does so more than twice: its documents repeat whole sentences."""
        frequency, threshold = total["frequency"], total.per_row(self.lists.thresholds)
        recurs = (total["must_recur"] == 0) | (frequency >= np.clip(threshold, 2, 3))
        is_kept = recurs & ((frequency >= threshold) | (total["nominated"] > 0))
        # More text never makes a candidate fail these tests.
        return total.where(is_kept | _holds(self.earlier, total.keys) if self.earlier else is_kept)

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Counted:
        lists = self.lists
        if self.earlier:
            shards = [(0, merge([self.earlier.phrases, *(shard for _, shard in shards)]))]
            lists = replace(lists, floors=self.earlier.floor)
        found, lists = commonest(shards, lists, 1)
        is_word = found["length"] == 1
        return Counted(
            lists, Tally(found.keys[is_word], {"frequency": found["frequency"][is_word]}, {}), found
        )


def _holds(earlier: Totals, keys: Keys) -> Mask:
    return np.not_equal(earlier.phrases.index.find(keys), ABSENT)


def _document_thresholds(content: Content, lists: Lists) -> Counts:
    """For each part, or 0, which no count equals. None is below 2, and --min-frequency replaces them all."""
    words = content.segment.parts.words
    is_lower = (lists.thresholds[content.part_lists] > 2) & (not lists.settings.min_frequency)
    thresholds = np.zeros(len(words), np.int64)
    thresholds[is_lower] = list(map(threshold_for, words[is_lower].tolist()))
    return thresholds
