"""The evidence for and against each candidate, as columns. `scoring` weighs them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import count_bytes, hash_affixes, hash_strings, take_strings
from supergram.arrays.types import Counts, Indices, Mask, Scores
from supergram.counting.lists import in_lists
from supergram.counting.word_values import in_word_class
from supergram.language import data as languages
from supergram.methods.blend.forms import LONGEST_WORD
from supergram.methods.candidates import Candidates
from supergram.methods.term_keys import singular_words

_RARE = 1e-6  # Added to general frequencies: below it, the lists say little.
_FAMILY_LETTERS = 6
_SHORTEST_PIECE, _SHORTEST_REST = 4, 3
_STRONG_FREQUENCY = 5
_NEIGHBOUR_BITS = 64
_IS_OTHER_STOP_WORD = np.arange(256) == ord("O")

Signal = Scores | Counts | Mask


@dataclass(frozen=True)
class Signals:
    candidates: Candidates
    is_defined: Mask
    is_abbreviated: Mask

    def columns(self) -> Iterator[tuple[tuple[str, str], Signal]]:
        """Each with the reason that it counts towards and its own name, one at a time, to spare memory."""
        candidates, words = self.candidates, self.candidates.words
        is_word = candidates.lengths == 1
        is_phrase = ~is_word
        left, right = (
            np.bitwise_count(candidates.tally[side]).astype(float)
            for side in ("left_neighbours", "right_neighbours")
        )
        chance = _NEIGHBOUR_BITS * (1 - (1 - 1 / _NEIGHBOUR_BITS) ** candidates.frequency)
        capitals = candidates.tally["capital_first"] / (
            candidates.frequency - candidates.tally["starts_sentence"] + 0.5
        )
        dilution = np.minimum(3 / candidates.lengths, 1) ** 2  # Links are natural in a long term.
        has_conjunction = count_bytes(words.patterns, _IS_OTHER_STOP_WORD) > 0
        modifiers = self._edge(head=False)
        yield ("length", "word"), is_word
        yield ("length", "phrase"), is_phrase
        yield ("length", "long"), np.clip(candidates.lengths - 2, 0, 3)
        yield ("contexts", "word"), np.log(np.minimum(left, right)) * is_word
        yield ("contexts", "phrase"), np.log(left * right) * is_phrase
        yield ("keyness", "weakest word"), self._each(np.minimum, self._keyness)
        yield ("keyness", "family"), self._family_keyness[self._edge(head=True)] * is_word
        yield ("keyness", "compound"), self._compound_keyness * is_word
        yield ("noun", "head"), words.shares.noun[words.forms[self._edge(head=True)]]
        yield ("noun", "after determiner"), self._share("after_determiner")
        yield ("noun", "takes an object"), self._of_words(self._share("before_determiner"))[modifiers]
        yield ("noun", "takes a preposition"), self._of_words(self._share("before_preposition"))[modifiers]
        yield ("noun", "opens with an adverb"), words.shares.adverb[words.firsts] * is_phrase
        yield ("complete", "before punctuation"), self._share("before_symbol")
        at_an_edge = candidates.tally["before_symbol"] + candidates.tally["starts_sentence"]
        yield ("complete", "long and recurring"), np.log1p(at_an_edge) * (candidates.lengths > 4)
        yield ("complete", "stands alone"), self._share("whole")
        yield ("complete", "varied on each side"), np.log(np.minimum(left * 2, right) / chance)
        yield ("links", "stop words"), (candidates.all_words - candidates.lengths) * dilution
        yield ("links", "conjunction"), has_conjunction * dilution
        yield ("repeat", "same words"), self._repeats_another
        yield ("vague", "word"), self._each(np.maximum, self._is_vague[words.forms])
        yield ("name", "capitals"), self._mean(self._of_words(capitals * ~self._is_acronym))
        yield ("name", "lexicon"), self._each(np.maximum, words.shares.name[words.forms])
        yield ("citation", "before a number"), self._mean(self._of_words(self._share("before_number")))
        yield ("citation", "structure word"), self._each(np.maximum, self._is_structure[words.forms])
        yield ("abbreviated", "either side"), self.is_abbreviated
        yield ("defined", "term"), self.is_defined
        has_known_terms = "beside_known" in candidates.tally.sums
        yield ("known_company", "share"), self._share("beside_known") if has_known_terms else is_word * 0.0

    @property
    def _language(self) -> str:
        return self.candidates.lists.language

    def _share(self, flag: str) -> Scores:
        """Of a candidate's occurrences. The 1 keeps a single occurrence from proving much."""
        return self.candidates.tally[flag] / (self.candidates.frequency + 1)

    def _edge(self, *, head: bool) -> Indices:
        """The position of each candidate's head, or of the word at its other end."""
        bounds = self.candidates.content.bounds
        return (
            bounds[:-1] if head == (languages.grammar(self._language, "head") == "first") else bounds[1:] - 1
        )

    def _each(self, combine: np.ufunc, by_position: Scores | Mask) -> Scores:
        return combine.reduceat(by_position, self.candidates.content.bounds[:-1])

    def _mean(self, by_position: Scores) -> Scores:
        return self.candidates.sum_over_words(by_position) / self.candidates.lengths

    def _of_words(self, column: Scores) -> Scores:
        """For each position, the value that its word has as a candidate of its own."""
        return np.append(column, 0.0)[self._word_rows]

    @cached_property
    def _word_rows(self) -> Indices:
        content = self.candidates.content
        rows = np.flatnonzero(self.candidates.lengths == 1)
        words = KeyIndex(content.keys[content.bounds[rows]])
        return np.append(rows[words.firsts], ABSENT)[words.find(content.keys)]

    @cached_property
    def _singulars(self) -> pa.StringArray:
        return singular_words(self.candidates.content.segment)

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
        return self.candidates.word_frequencies[self._distinct.firsts].astype(float)

    @cached_property
    def _distinct_singulars(self) -> pa.StringArray:
        return take_strings(self._singulars, self.candidates.words.forms[self._distinct.firsts])

    @cached_property
    def _lists(self) -> Indices:
        """That of each distinct word."""
        return self.candidates.tally.lists[self.candidates.content.parts[self._distinct.firsts]]

    def _log_ratio(self, own: Scores, general: Scores) -> Scores:
        return np.log(own / self.candidates.lists.words[self._lists] / (general + _RARE))

    @property
    def _keyness(self) -> Scores:
        return self._log_ratio(self._own, self._general)[self._distinct.groups]

    @property
    def _family_keyness(self) -> Scores:
        """Of all words that start alike, so that a rare derivative of a key word shares its standing."""
        beginnings = pc.utf8_slice_codeunits(self._distinct_singulars, 0, _FAMILY_LETTERS)
        families = KeyIndex(in_lists(hash_strings(beginnings), self._lists))
        # Summed as whole numbers, so that the order of the rows cannot change the result.
        general = families.sum(np.rint(self._general * 1e15).astype(np.int64)) / 1e15
        own = np.bincount(families.groups, self._own).astype(float)
        return self._log_ratio(own[families.groups], general[families.groups])[self._distinct.groups]

    @property
    def _compound_keyness(self) -> Scores:
        """The keyness of the strongest frequent word that a candidate's head starts or ends with."""
        words, keyness = self._distinct_singulars, self._log_ratio(self._own, self._general)
        strong = np.flatnonzero(self._own >= _STRONG_FREQUENCY)
        index = KeyIndex(in_lists(hash_strings(words), self._lists)[strong])
        values, best = np.append(keyness[strong][index.firsts], 0.0), np.zeros(len(words))
        for at_end in (False, True):
            rows, pieces = hash_affixes(
                words, _SHORTEST_PIECE, LONGEST_WORD, spared=_SHORTEST_REST, at_end=at_end
            )
            np.maximum.at(best, rows, values[index.find(in_lists(pieces, self._lists[rows]))])
        return best[self._distinct.groups[self._edge(head=True)]]

    @property
    def _repeats_another(self) -> Mask:
        """Whether a commoner candidate has the same words, in another order or with other links."""
        frequency = self.candidates.frequency
        bags = KeyIndex(np.add.reduceat(self.candidates.content.keys, self.candidates.content.bounds[:-1]))
        commonest = np.zeros(len(bags), np.int64)
        np.maximum.at(commonest, bags.groups, frequency)
        return frequency < commonest[bags.groups]

    @property
    def _is_vague(self) -> Mask:
        singular = self.candidates.content.segment.vocabulary._replace(hashes=hash_strings(self._singulars))
        return in_word_class(singular, self._language, "vague_words") | self._in_class("vague_words")

    @property
    def _is_structure(self) -> Mask:
        return self._in_class("structure_words")

    @property
    def _is_acronym(self) -> Mask:
        return pc.utf8_is_upper(self.candidates.spelled.texts).to_numpy(zero_copy_only=False)

    def _in_class(self, name: str) -> Mask:
        return in_word_class(self.candidates.content.segment.vocabulary, self._language, name)
