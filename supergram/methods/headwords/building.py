"""Which phrases are not in their dictionary form, and what that form is."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from supergram.arrays.types import Counts, Mask
from supergram.counting.word_values import ValuesOf
from supergram.language.lexicon.nouns import GENDERS
from supergram.language.lexicon.word_forms import AGREEMENTS, agreeing, noun_plurals, noun_singulars
from supergram.methods.headwords.phrases import ALONE, PLURAL, SINGULAR, Phrases
from supergram.methods.headwords.words import has_bit

_NOMINATIVE_SINGULAR, _NOMINATIVE_PLURAL = "noun singular", "noun plural"


@dataclass(frozen=True)
class Goal:
    """The form that each phrase should have: the nominative, in the singular unless it `stays_plural`."""

    phrases: Phrases
    genders: Counts
    stays_plural: Mask

    @cached_property
    def is_met(self) -> Mask:
        return ~self.phrases.any(self.adjectives_to_change) & ~self._head_changes

    @cached_property
    def can_be_built(self) -> Mask:
        phrases = self.phrases
        is_doubtful = self._adjectives & phrases["modifier"] & has_bit(phrases["doubts"], self._agreements)
        # Where adjectives show the gender in the singular, it must be known.
        shows_gender = (phrases["changes"] & (1 << len(GENDERS)) - 1 > 0) & ~has_bit(
            phrases["changes"], SINGULAR
        )
        lacks_gender = self._adjectives & shows_gender & (self._agreements == SINGULAR)
        return (phrases.has_noun_head | phrases.is_adjective) & ~phrases.any(is_doubtful | lacks_gender)

    def build(self, rows: Counts) -> list[str]:
        phrases = self.phrases
        is_wanted = np.zeros(len(self.genders), bool)
        is_wanted[rows] = True
        has_new_head = is_wanted & self._head_changes
        changes = [(phrases.heads[has_new_head & self.stays_plural], _NOMINATIVE_PLURAL)]
        changes += [(phrases.heads[has_new_head & ~self.stays_plural], _NOMINATIVE_SINGULAR)]
        adjectives = np.flatnonzero(self.adjectives_to_change & is_wanted[phrases.owners])
        for agreement in np.unique(self._agreements[adjectives]).tolist():
            changes.append((adjectives[self._agreements[adjectives] == agreement], AGREEMENTS[agreement]))
        return phrases.respelled(rows, [(at, _changer(goal)) for at, goal in changes])

    @cached_property
    def _agreements(self) -> Counts:
        """For each position, a place in AGREEMENTS."""
        in_singular = np.where(self.genders < len(GENDERS), self.genders, SINGULAR)
        by_phrase = np.where(
            self.stays_plural, PLURAL, np.where(self.phrases.is_adjective, ALONE, in_singular)
        )
        return by_phrase[self.phrases.owners]

    @cached_property
    def _adjectives(self) -> Mask:
        return self.phrases.agrees | self.phrases.is_adjective[self.phrases.owners]

    @cached_property
    def adjectives_to_change(self) -> Mask:
        return self._adjectives & has_bit(self.phrases["changes"], self._agreements)

    @cached_property
    def _head_changes(self) -> Mask:
        phrases = self.phrases
        is_inflected = phrases.of_head("oblique") | (phrases.of_head("plural") & ~self.stays_plural)
        return is_inflected & phrases.has_noun_head


@cache
def _changer(goal: str) -> ValuesOf:
    """One function for each goal, so that its results are remembered."""

    def changed(words: pa.StringArray, language: str) -> NDArray[np.object_]:
        if goal == _NOMINATIVE_PLURAL:
            return np.array(noun_plurals(words, language), object)
        is_noun = goal == _NOMINATIVE_SINGULAR
        changes = noun_singulars(words, language) if is_noun else agreeing(words, language, goal)
        return np.array([one.form for one in changes], object)

    return changed
