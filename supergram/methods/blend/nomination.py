"""Finds blend's candidates: what is frequent in the corpus, or in any one document."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Indices, Keys, Mask
from supergram.counting.ngrams import threshold_for
from supergram.counting.passes import Findings, Pass
from supergram.counting.sieve import SieveNgrams
from supergram.counting.tally import Tally, concatenate, count_windows
from supergram.counting.windows import FACTOR, Content, Windows
from supergram.methods.blend.forms import EXTENDS_LEFT, EXTENDS_RIGHT, MAY_CLOSE, MAY_OPEN, STRUCTURE, has
from supergram.tokens.vocabulary import NUMBER

LONGEST = 10
_LONGEST_SEEN_ONCE = 3


class SievePhrases(SieveNgrams):
    def keys(self, content: Content, findings: Findings) -> Keys:
        """What a document nominates is added until it alone reaches the threshold."""
        _, *levels = content.windows(self.longest)
        keys = [windows.keys for windows in levels]
        if _documents_nominate(findings):
            keys += [np.repeat(w.keys[_nominations(content, w)], findings.threshold) for w in levels]
        return np.concatenate(keys or [content.keys])


class CountPhrases(Pass):
    """Finds `counts`, of words, and `candidates`, whose own counts are provisional."""

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Tally]]:
        assert findings.sieve
        shape = _Shape(content)
        words, *phrases = content.windows(LONGEST, keep=findings.sieve.passes)
        levels = [words, *(windows.where(shape.fits(windows)) for windows in phrases)]
        nominated = np.zeros(sum(len(windows.keys) for windows in levels), np.int64)
        if _documents_nominate(findings):
            starts = np.cumsum([0, *(len(windows.keys) for windows in levels)])
            nominated[
                np.concatenate([_nominations(content, w) + at for w, at in zip(levels, starts, strict=False)])
            ] = 1
        return count_windows(content, levels, nominated=nominated).shards(findings.shard_count)

    def prune(self, total: Tally, findings: Findings) -> Tally:
        least = np.where(total["length"] > _LONGEST_SEEN_ONCE, max(findings.threshold, 2), findings.threshold)
        return total.where((total["frequency"] >= least) | (total["nominated"] > 0))

    def conclude(self, shards: Iterable[tuple[int, Tally]], findings: Findings) -> Findings:
        """Past `max_candidates`, the rarest go first."""
        limit = np.inf if findings.settings.min_frequency else findings.settings.max_candidates
        kept: list[Tally] = []
        floor = 0
        for _, shard in shards:
            kept.append(shard.where(shard["frequency"] >= floor))
            if (excess := sum(map(len, kept)) - limit) > 0:
                merged = concatenate(kept)
                floor = int(np.partition(merged["frequency"], int(excess) - 1)[int(excess) - 1]) + 1
                kept = [merged.where(merged["frequency"] >= floor)]
        found = concatenate(kept)
        words = found.where(found["length"] == 1)
        counts = Tally(words.keys, {"frequency": words["frequency"]}, {})
        return replace(
            findings, sieve=None, counts=counts, candidates=found, threshold=max(findings.threshold, floor)
        )


class _Shape:
    """Which windows could be noun phrases. A number must follow a word, as in "Tier 1"."""

    def __init__(self, content: Content) -> None:
        segment = content.segment
        traits, forms = segment.view.traits, content.forms
        self._opens, self._closes = has(traits, MAY_OPEN)[forms], has(traits, MAY_CLOSE)[forms]
        numbers = np.flatnonzero((segment.vocabulary.shapes == NUMBER)[forms])
        follows_a_name = (has(traits, MAY_OPEN) & ~has(traits, STRUCTURE))[forms[numbers - 1]]
        is_stray = np.zeros(len(content), bool)
        is_stray[numbers] = ~(content.adjoins[numbers] & follows_a_name)
        self._extended_left = np.roll(has(traits, EXTENDS_LEFT)[forms], 1) & content.adjoins[:-1]
        self._extended_right = np.roll(has(traits, EXTENDS_RIGHT)[forms], -1) & content.adjoins[1:]
        self._strays = np.cumsum(is_stray, dtype=np.int32)

    def fits(self, windows: Windows) -> Mask:
        firsts, lasts = windows.positions, windows.positions + (windows.length - 1)
        fits = self._opens[firsts] & self._closes[lasts] & (self._strays[firsts] == self._strays[lasts])
        if windows.length > _LONGEST_SEEN_ONCE:  # Long phrases nest by the dozen, so only whole ones count.
            fits &= ~(self._extended_left[firsts] | self._extended_right[lasts])
        return fits


def _documents_nominate(findings: Findings) -> bool:
    """No document's threshold is below 2, and --min-frequency replaces them all."""
    return findings.threshold > 2 and not findings.settings.min_frequency


def _nominations(content: Content, windows: Windows) -> Indices:
    """The first row of each window that reaches its own document's threshold."""
    parts = content.parts[windows.positions]
    in_document = KeyIndex(windows.keys + parts.astype(np.uint64) * FACTOR)
    thresholds = np.array([threshold_for(words) for words in content.segment.parts.words.tolist()])
    counts = np.bincount(in_document.groups, minlength=len(in_document))
    return in_document.firsts[counts >= thresholds[parts[in_document.firsts]]]
