"""Headwords in a language whose nouns have cases, so that most of a term's forms are no headword."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from supergram.arrays.types import Counts, Mask
from supergram.language.data import grammar
from supergram.language.lexicon.nouns import GENDERS
from supergram.methods.headwords.building import Goal
from supergram.methods.headwords.phrases import Phrases
from supergram.methods.headwords.term_forms import Forms
from supergram.methods.headwords.words import has_bit

_MASCULINE, _FEMININE = GENDERS.index("masculine"), GENDERS.index("feminine")
_FEWEST_IN_PLURAL = 8
# A genitive singular often looks like a plural, and the other way round.
_LEAST_SINGULAR = 0.05


class DecliningPhrases(Phrases):
    """Nouns in the genitive stand beside the head, with adjectives of their own."""

    @cached_property
    def heads(self) -> Counts:
        """Many nouns are also a form of an adjective or a verb."""
        if self.order == "last noun":
            return self._core_ends - 1
        is_noun = self["noun"] & ~(self["modifier"] & self["inflected"])
        firsts = self._first(is_noun | (~self["modifier"] & (self.order == "first")))
        return np.where(firsts < self._core_ends, firsts, super().heads)

    @cached_property
    def agrees(self) -> Mask:
        return self._beside_head & ~self._may_be_another_s

    @cached_property
    def is_plural(self) -> Mask:
        return self.of_head("plural") & ~self.is_adjective

    @cached_property
    def is_bound(self) -> Mask:
        """Whether the head has the ending that its dependent noun asks for."""
        is_other = self["noun"] & ~self.agrees & self._in_core & (self._positions != self.heads[self.owners])
        return self.of_head("bound") & self.any(is_other)

    @cached_property
    def is_plain(self) -> Mask:
        """Whether nothing but the head and its own adjectives changes with the case."""
        is_second_head = (
            self["conjunction"] & ~self.agrees & (self._positions <= self._core_ends[self.owners])
        )
        is_doubtful = self["modifier"] & self._may_be_another_s
        return ~self.any(is_second_head | is_doubtful | self["verb"])

    @property
    def follows_head(self) -> Mask:
        return self._positions > self.heads[self.owners]

    @property
    def leads(self) -> bool:
        """Whether no genitive stands before a head."""
        return self.order != "last noun"

    @property
    def _in_core(self) -> Mask:
        return self._positions < self._core_ends[self.owners]

    @cached_property
    def _beside_head(self) -> Mask:
        """The runs of words that are no nouns, on the sides of the head where adjectives stand."""
        heads = self.heads[self.owners]
        is_noun = (self["surely_noun"] | (self["noun"] & ~self["modifier"])) & (self._positions != heads)
        passed = np.cumsum(is_noun)
        is_beside = (passed == passed[heads]) & ~is_noun & (self._positions != heads) & self._in_core
        return (
            is_beside
            & self.has_noun_head[self.owners]
            & ((self._positions < heads) | (self.order == "first"))
        )

    @cached_property
    def _may_be_another_s(self) -> Mask:
        """Adjectives between the head and a later noun, or before an earlier one, may belong to either."""
        heads, others = self.heads[self.owners], ~self._beside_head & self._in_core
        if self.order == "last noun":
            return others & (self._positions < heads)
        is_after = self._positions > heads
        is_other_number = self["surely_plural"] & ~self.of_head("plural")[self.owners]
        return self._beside_head & is_after & (is_other_number | self.any(others & is_after)[self.owners])


@dataclass(frozen=True)
class DecliningGoal(Goal):
    phrases: DecliningPhrases

    @cached_property
    def _head_changes(self) -> Mask:
        return super()._head_changes & ~self.phrases.is_bound


def declined(forms: Forms, is_defined: Mask, genders: Counts) -> tuple[Goal, Counts, Mask]:
    """The goal, each term's form to show or to build from, and whether to build."""
    phrases, frequency = forms.phrases, forms.counts["frequency"]
    assert isinstance(phrases, DecliningPhrases)
    genders = _as_adjectives_show(forms, genders)
    is_nominative = DecliningGoal(phrases, genders, phrases.is_plural).is_met
    singular, total = forms.sum(frequency * ~phrases.is_plural), forms.sum(frequency)
    is_surely_plural = forms.any(phrases.is_plural & phrases.of_head("oblique"))
    lives_in_plural = (singular < _LEAST_SINGULAR * total) & is_surely_plural & (total >= _FEWEST_IN_PLURAL)
    lives_in_plural |= (singular == 0) & forms.any(phrases.any(phrases["conjunction"]))
    lives_in_plural = np.where(
        forms.any(is_defined), forms.any(is_defined & phrases.is_plural), lives_in_plural
    )
    lives_in_plural &= forms.any(phrases.is_plural & is_nominative)
    goal = DecliningGoal(phrases, genders, phrases.is_plural & lives_in_plural[forms.terms])
    has_number = phrases.is_plural == lives_in_plural[forms.terms]
    is_met = goal.is_met & has_number
    has_plain_head = ~phrases.of_head("oblique") | phrases.is_bound
    # A head that is the same in all forms, and no nominative, is not the head.
    is_misread = forms.have_one_head() & ~forms.any(has_plain_head & has_number)
    opens_plainly = ~phrases["inflected"][phrases.starts] & is_misread[forms.terms]
    is_met &= ~is_misread[forms.terms]
    if not grammar(phrases.language, "cases_in_definitions"):
        is_met |= is_defined
    merit = (
        is_met * 16
        + (is_met & is_defined) * 8
        + is_nominative * 4
        + (has_plain_head | opens_plainly) * 2
        + has_number
    )
    chosen = forms.best(merit, frequency)
    is_seen = forms.heads.sum(frequency * ~phrases.of_head("inflected"))[forms.heads.groups] > 0
    is_safe = goal.can_be_built & phrases.is_plain & ~goal.stays_plural & (phrases.of_head("known") | is_seen)
    is_safe &= ~(is_misread | forms.any(phrases.is_bound))[forms.terms]
    # Beside a nominative, only an adjective that leads up to it is surely its own.
    is_safe &= ~(has_plain_head & has_number) | (
        ~phrases.any(phrases.follows_head & goal.adjectives_to_change) & phrases.leads
    )
    return goal, chosen, (~is_met & is_safe)[chosen]


def _as_adjectives_show(forms: Forms, genders: Counts) -> Counts:
    """An ending may confuse masculine and feminine. An adjective before a nominative knows."""
    phrases = forms.phrases
    is_telling = ~phrases.of_head("oblique") & ~phrases.is_plural
    fits = [
        is_telling & ~phrases.any(phrases.agrees & has_bit(phrases["changes"], gender))
        for gender in (_MASCULINE, _FEMININE)
    ]
    lead = forms.heads.sum(fits[0].astype(np.int64) - fits[1])[forms.heads.groups]
    shown = np.where(lead > 0, _MASCULINE, _FEMININE)
    return np.where((lead != 0) & np.isin(genders, (_MASCULINE, _FEMININE)), shown, genders)
