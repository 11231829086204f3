"""A second look, once the other signals are weighed: terms come in families."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Counts, Indices, Keys, Scores
from supergram.counting.lists import in_lists
from supergram.counting.sums import ONE

_STEM_LETTERS, _ENDING_LETTERS = 5, 4
_USUAL_SCORE = 0.05


@dataclass(frozen=True)
class Kin:
    """`heads` and `modifiers` are each candidate's rows of `words`."""

    words: pa.StringArray
    heads: Indices
    modifiers: Indices
    classes: Counts
    lists: Indices

    def columns(self, log_odds: Scores) -> Iterator[tuple[tuple[str, str], Scores]]:
        # Summed as whole numbers, so that the order of the rows cannot change the result.
        scores = np.rint(ONE / (1 + np.exp(-log_odds.clip(-30, 30).round(9)))).astype(np.int64)
        stems = hash_strings(pc.utf8_slice_codeunits(self.words, 0, _STEM_LETTERS))
        endings = hash_strings(pc.utf8_slice_codeunits(self.words, -_ENDING_LETTERS))
        yield ("kin", "head"), self._of_others(stems[self.heads], scores)
        yield ("kin", "modifier"), self._of_others(hash_strings(self.words)[self.modifiers], scores)
        yield (
            ("kin", "ending"),
            self._of_others(endings[self.modifiers] + self.classes.astype(np.uint64), scores),
        )

    def _of_others(self, keys: Keys, scores: Counts) -> Scores:
        """The mean score of the other candidates with the same key, against the usual one. 0 without any."""
        families = KeyIndex(in_lists(keys, self.lists))
        others = (families.sum(scores)[families.groups] - scores) / ONE
        return np.log((others / _USUAL_SCORE + 1) / np.bincount(families.groups)[families.groups])
