"""All forms of some terms, and what their counts say of each term's number."""

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import KeyIndex
from supergram.arrays.ranges import bounds_of
from supergram.arrays.strings import hash_strings, take_strings
from supergram.arrays.types import Counts, Mask
from supergram.counting.lists import in_lists
from supergram.methods.headwords.phrases import Phrases

# A term lives in the plural if the singular has less than this share of its occurrences.
_LEAST_SINGULAR = 0.01
# The same for the nouns that have a sense of their own in the plural.
_LEAST_SINGULAR_IF_OFTEN_PLURAL = 0.25
# Above this frequency, the text would have used a term's singular if it had one.
_MOST_TO_BUILD = 50
# Shares of the singular in all terms with one head. A low one says something only of a frequent noun.
_OFTEN_SINGULAR, _RARELY_SINGULAR, _TELLING_FREQUENCY = 0.2, 0.1, 250


class Forms:
    """Each term's forms stand together, in the order of `choose_forms`. `terms` has the term of each."""

    def __init__(
        self, listing: pa.Table, form_counts: pa.ListArray, language: str, kind: type[Phrases]
    ) -> None:
        variants, self._size = listing["variants"].combine_chunks(), len(listing)
        sizes = variants.value_lengths().to_numpy().astype(np.int64) + 1
        self.terms, self.starts = np.repeat(np.arange(self._size), sizes), bounds_of(sizes)[:-1]
        order = np.arange(len(self.terms)) - self.terms + self._size - 1
        order[self.starts] = np.arange(self._size)
        texts = pa.concat_arrays([listing["term"].combine_chunks(), variants.flatten()])
        self.phrases = kind(take_strings(texts, order), language)
        counts = form_counts.take(listing["row"].combine_chunks()).flatten()
        self.counts = {field.name: counts.field(field.name).to_numpy() for field in counts.type}
        self.lists = listing["list"].to_numpy()[self.terms]
        self.heads = KeyIndex(in_lists(self.phrases.of_head("lemma"), self.lists))

    def sum(self, values: Counts | Mask) -> Counts:
        """For each term."""
        return np.bincount(self.terms, values, self._size).astype(np.int64)

    def any(self, marked: Mask) -> Mask:
        return np.bincount(self.terms[marked], minlength=self._size) > 0

    def have_one_head(self) -> Mask:
        """Which terms have three forms or more, all with the same word where the latest head stands."""
        phrases = self.phrases
        places = np.maximum.reduceat(phrases.heads - phrases.starts, self.starts)[self.terms]
        words = hash_strings(phrases.words(np.minimum(phrases.starts + places, phrases.ends - 1)))
        is_other = words != words[self.starts][self.terms]
        return ~self.any(is_other) & (np.bincount(self.terms, minlength=self._size) > 2)

    def best(self, merit: Counts, usage: Counts) -> Counts:
        """For each term, its first form of the highest merit, and then of the highest usage."""
        merit = merit * (usage.max() + 1) + usage
        tops = np.flatnonzero(merit == np.maximum.reduceat(merit, self.starts)[self.terms])
        return tops[np.diff(self.terms[tops], prepend=-1) > 0]

    def live_in_plural(self, is_established: Mask) -> Mask:
        """For each term. One that is never singular stays plural, unless a singular is safe to build."""
        phrases, frequency = self.phrases, self.counts["frequency"]
        in_singular = frequency * ~phrases.is_plural
        singular, total = self.sum(in_singular), self.sum(frequency)
        is_often_plural = self.any(phrases.of_head("often_plural"))
        least = np.where(is_often_plural, _LEAST_SINGULAR_IF_OFTEN_PLURAL, _LEAST_SINGULAR)
        is_safe = self._are_countable(in_singular) & phrases.is_plain & ~phrases.has_name
        gets_singular = is_established & (total <= _MOST_TO_BUILD) & ~is_often_plural & ~self.any(~is_safe)
        return np.where(singular > 0, singular < least * total, ~gets_singular)

    def _are_countable(self, in_singular: Counts) -> Mask:
        """Whether each head is a plural whose singular is in use: in this list, or else in general."""
        frequency = self.heads.sum(self.counts["frequency"])
        share = self.heads.sum(in_singular) / frequency
        is_plural_here = ((frequency >= _TELLING_FREQUENCY) & (share < _RARELY_SINGULAR))[self.heads.groups]
        is_countable = (share >= _OFTEN_SINGULAR)[self.heads.groups] | self.phrases.of_head("countable")
        return self.phrases.of_head("plural") & is_countable & ~is_plural_here
