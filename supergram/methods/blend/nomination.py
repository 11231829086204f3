"""Finds blend's candidates: what is frequent in the corpus, or in any one document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from supergram.arrays.kernel import kernel
from supergram.arrays.types import Bytes, Counts, Indices, Keys, Mask
from supergram.counting.counted import Counted
from supergram.counting.lists import Lists
from supergram.counting.ngrams import commonest, threshold_for
from supergram.counting.passes import Pass
from supergram.counting.sieve import FULL, Sieve, SieveNgrams
from supergram.counting.tally import Tally, count_windows
from supergram.counting.windows import Content, Windows
from supergram.language.tokens.vocabulary import NUMBER
from supergram.methods.blend.forms import EXTENDS_LEFT, EXTENDS_RIGHT, MAY_CLOSE, MAY_OPEN, STRUCTURE

LONGEST = 10
_LONGEST_SEEN_ONCE = 3


class SievePhrases(SieveNgrams):
    def amounts(self, content: Content, levels: list[Windows]) -> tuple[Keys, Bytes]:
        """What a document nominates fills its counter."""
        tally = count_windows(content, levels, _document_thresholds(content, self.lists))
        amounts = np.where(tally["nominated"], FULL, np.minimum(tally["frequency"], FULL))
        return tally.keys, amounts.astype(np.uint8)


@dataclass(frozen=True)
class CountPhrases(Pass[Counted]):
    """Its `counts` are of words. Those of the candidates are provisional."""

    lists: Lists
    sieve: Sieve | None

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        words, *phrases = content.windows(LONGEST, keep=self.sieve.passes if self.sieve else None)
        traits = content.segment.view.traits.astype(np.uint8).take(content.forms)
        around = traits, content.adjoins, _stray_numbers(content, traits)
        levels = [words, *(one.where(_fits(one.length, one.positions, *around)) for one in phrases)]
        tally = count_windows(content, levels, _document_thresholds(content, self.lists))
        return tally.shards(self.lists.shard_count)

    def prune(self, total: Tally) -> Tally:
        threshold = total.per_row(self.lists.thresholds)
        least = np.where(total["length"] > _LONGEST_SEEN_ONCE, np.maximum(threshold, 2), threshold)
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


def _stray_numbers(content: Content, traits: Bytes) -> Indices:
    """How many numbers up to each position do not follow a word, as that of "Tier 1" does."""
    numbers = np.flatnonzero((content.segment.vocabulary.shapes == NUMBER).take(content.forms))
    follows_a_name = traits[numbers - 1] & (MAY_OPEN | STRUCTURE) == MAY_OPEN
    is_stray = np.zeros(len(content), bool)
    is_stray[numbers] = ~(content.adjoins[numbers] & follows_a_name)
    return np.cumsum(is_stray, dtype=np.int32)


@kernel
def _fits(length: int, positions: Indices, traits: Bytes, adjoins: Mask, strays: Indices) -> Mask:
    """Which windows could be noun phrases. The other arrays are by position."""
    fits = np.empty(len(positions), np.bool_)
    for row in range(len(positions)):
        first, last = positions[row], positions[row] + length - 1
        fits[row] = (
            (traits[first] & MAY_OPEN > 0) & (traits[last] & MAY_CLOSE > 0) & (strays[first] == strays[last])
        )
        # Long phrases nest by the dozen, so only whole ones count.
        if length > _LONGEST_SEEN_ONCE and (
            (adjoins[first] and traits[first - 1] & EXTENDS_LEFT)
            or (adjoins[last + 1] and traits[last + 1] & EXTENDS_RIGHT)
        ):
            fits[row] = False
    return fits
