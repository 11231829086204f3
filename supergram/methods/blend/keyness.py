"""How much commoner the candidates' words are here than in general language."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_affixes, hash_strings, take_strings
from supergram.arrays.types import Indices, Scores
from supergram.counting.lists import in_lists
from supergram.methods.blend.forms import LONGEST_WORD
from supergram.methods.candidates import Candidates

_RARE = 1e-6  # Added to general frequencies: below it, the lists say little.
_FEWEST_WORDS = 1000  # In a few sentences, every word would seem frequent.
_FAMILY_LETTERS = 6
_SHORTEST_PIECE, _SHORTEST_REST = 4, 3
_STRONG_FREQUENCY = 5


@dataclass(frozen=True)
class Keyness:
    """Logarithms, for each position of the candidates' content. `singulars` are by form."""

    candidates: Candidates
    singulars: pa.StringArray

    @property
    def of_words(self) -> Scores:
        return self._log_ratio(self._own, self._general)[self._distinct.groups]

    @property
    def commonness(self) -> Scores:
        """In general language, where 0 is one in a million."""
        return np.log(self._general / _RARE + 0.01)[self._distinct.groups]

    @property
    def of_families(self) -> Scores:
        """Of all words that start alike, so that a rare derivative of a key word shares its standing."""
        beginnings = pc.utf8_slice_codeunits(self._distinct_singulars, 0, _FAMILY_LETTERS)
        families = KeyIndex(in_lists(hash_strings(beginnings), self._lists))
        # Summed as whole numbers, so that the order of the rows cannot change the result.
        general = families.sum(np.rint(self._general * 1e15).astype(np.int64)) / 1e15
        own = np.bincount(families.groups, self._own).astype(float)
        return self._log_ratio(own[families.groups], general[families.groups])[self._distinct.groups]

    @property
    def of_pieces(self) -> Scores:
        """That of the strongest frequent word that a word starts or ends with."""
        words, keyness = self._distinct_singulars, self._log_ratio(self._own, self._general)
        strong = np.flatnonzero(self._own >= _STRONG_FREQUENCY)
        index = KeyIndex(in_lists(hash_strings(words), self._lists)[strong])
        values, best = np.append(keyness[strong][index.firsts], 0.0), np.zeros(len(words))
        for at_end in (False, True):
            rows, pieces = hash_affixes(
                words, _SHORTEST_PIECE, LONGEST_WORD, spared=_SHORTEST_REST, at_end=at_end
            )
            np.maximum.at(best, rows, values[index.find(in_lists(pieces, self._lists[rows]))])
        return best[self._distinct.groups]

    @cached_property
    def _distinct(self) -> KeyIndex:
        """The words, whatever their number, by position."""
        return KeyIndex(self.candidates.content.keys)

    @cached_property
    def _general(self) -> Scores:
        """For each distinct word, the general frequency of its commonest form."""
        words, general = self.candidates.words, np.zeros(len(self._distinct))
        np.maximum.at(general, self._distinct.groups, words.general_frequencies[words.forms])
        return general

    @cached_property
    def _own(self) -> Scores:
        """A word of a known or a defined term may be too rare to have a count of its own."""
        candidates, counts = self.candidates, self.candidates.spelled.counts
        own = np.append(counts["frequency"], 0)[counts.index.find(self._distinct.distinct)]
        rare = np.flatnonzero(own[self._distinct.groups] == 0)
        np.maximum.at(own, self._distinct.groups[rare], candidates.frequency[candidates.content.parts[rare]])
        return own.astype(float)

    @cached_property
    def _distinct_singulars(self) -> pa.StringArray:
        return take_strings(self.singulars, self.candidates.words.forms[self._distinct.firsts])

    @cached_property
    def _lists(self) -> Indices:
        """That of each distinct word."""
        return self.candidates.tally.lists[self.candidates.content.parts[self._distinct.firsts]]

    def _log_ratio(self, own: Scores, general: Scores) -> Scores:
        return np.log(
            own / np.maximum(self.candidates.lists.words, _FEWEST_WORDS)[self._lists] / (general + _RARE)
        )
