"""Finds the head of each phrase, and the words that agree with it."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import bounds_of, spread
from supergram.arrays.strings import after_last_hyphen, python_strings, take_strings
from supergram.arrays.types import Counts, Mask
from supergram.counting.word_values import ValuesOf, per_word
from supergram.language.data import grammar
from supergram.language.lexicon.word_forms import AGREEMENTS
from supergram.language.tokens.vocabulary import describe, normalise_all
from supergram.methods.headwords.words import has_bit, traits_of

PLURAL, SINGULAR, ALONE = map(AGREEMENTS.index, ("plural", "singular", "alone"))


class Phrases:
    """Texts cut at their spaces. A position counts the words of all, one after another.

    The core of a phrase is what stands before its first link: "total assets" in "total assets of banks".
    """

    def __init__(self, texts: pa.StringArray, language: str) -> None:
        self.texts, self.language = texts, language
        split = pc.split_pattern(texts, " ")
        encoded = pc.dictionary_encode(split.flatten())
        self._written, self._ids = encoded.dictionary, encoded.indices.to_numpy()
        # Two spaces in a row leave an empty word, which has no shape.
        self._written = pc.if_else(pc.equal(self._written, ""), "-", self._written)
        self._vocabulary = describe(self._written, normalise_all(self._written))
        self._traits = per_word(traits_of, self._vocabulary, language)
        bounds = split.offsets.to_numpy().astype(np.int64)
        self.starts, self.ends = bounds[:-1], bounds[1:]
        self.owners = np.repeat(np.arange(len(texts)), np.diff(bounds))
        self._positions = np.arange(len(self._ids))
        self.order = grammar(language, "head_word")

    def __getitem__(self, trait: str) -> np.ndarray:
        """One of `words.TRAITS` for each position."""
        return self._traits[trait].take(self._ids)

    def of_head(self, trait: str) -> np.ndarray:
        return self._traits[trait].take(self._ids[self.heads])

    def written(self, positions: Counts) -> list[str]:
        return python_strings(self._written, self._ids[positions])

    def words(self, positions: Counts) -> pa.StringArray:
        return take_strings(self._vocabulary.words, self._ids[positions])

    def respelled(self, rows: Counts, changes: list[tuple[Counts, ValuesOf]]) -> list[str]:
        """Some phrases, with the words at some positions changed. Each distinct word is changed once."""
        ids, spellings = self._ids.copy(), [self._written]
        for positions, change in changes:
            own, places = np.unique(self._ids[positions], return_inverse=True)
            ids[positions] = places + sum(map(len, spellings))
            written, words = take_strings(self._written, own), take_strings(self._vocabulary.words, own)
            new = per_word(change, describe(written, words), self.language)
            spellings.append(pa.array(map(_cased, new, python_strings(written)), pa.string()))
        lengths = (self.ends - self.starts)[rows]
        words = take_strings(pa.concat_arrays(spellings), ids[spread(self.starts[rows], lengths)])
        return python_strings(pc.binary_join(pa.ListArray.from_arrays(bounds_of(lengths), words), " "))

    def any(self, marked: Mask) -> Mask:
        """Which phrases have a marked position."""
        return np.bincount(self.owners[marked], minlength=len(self.starts)) > 0

    @cached_property
    def heads(self) -> Counts:
        last = self._core_ends - 1
        if self.order == "first":
            is_leading = self["leading"] | (
                self["modifier"] & ~self["noun"] & ~self["often_plural"] & _after(self["surely_noun"])
            )
            heads = np.minimum(self._first(~is_leading & ~self["conjunction"]), last)
            return np.where(self._is_noun[heads], heads, self.starts)
        if self.order == "first noun":
            return np.minimum(self._first(self._is_noun & ~self["modifier"] & self["surely_noun"]), last)
        # A modifier that closes the core opens a clause: "assets held for trading".
        is_clause = (self["modifier"] & ~self["noun"] & _before(self["noun"]))[last] & (last > self.starts)
        return last - is_clause

    @cached_property
    def is_single(self) -> Mask:
        return self.ends - self.starts == 1

    @cached_property
    def has_noun_head(self) -> Mask:
        """In doubt the first word of a phrase is a noun, where heads come first."""
        is_first = (self.order == "first") & ~self.is_single & self.of_head("plural")
        return self._is_noun[self.heads] | is_first | self.of_head("often_plural")

    @cached_property
    def is_adjective(self) -> Mask:
        return self.is_single & ~self.has_noun_head & self.of_head("modifier")

    @cached_property
    def agrees(self) -> Mask:
        """The positions of the adjectives that belong to the head."""
        heads = self.heads[self.owners]
        is_modifier = self["modifier"] | ~self._is_noun
        if self.order != "first":
            return (
                (self._positions < heads)
                & (is_modifier | ~self["surely_noun"])
                & self.has_noun_head[self.owners]
            )
        # A plural noun straight after a plural head is in apposition, as in "États membres".
        is_apposed = _before(self["plural"]) & ((self._positions == heads + 1) | ~self["surely_noun"])
        is_other_noun = (self._positions > heads) & ~is_modifier & ~is_apposed
        ends = np.minimum(self._first(is_other_noun), self._core_ends)
        return (
            (self._positions != heads)
            & (self._positions < ends[self.owners])
            & self.has_noun_head[self.owners]
        )

    @cached_property
    def is_plural(self) -> Mask:
        """A noun that has one form for both numbers leaves it to its adjectives."""
        return (self.of_head("plural") & ~self.is_adjective) | self.any(
            self.agrees & self._is_plural_adjective
        )

    @cached_property
    def is_plain(self) -> Mask:
        """Whether only the head and its adjectives depend on the number: no verb, and no second head."""
        after = self._positions > self.heads[self.owners]
        in_core = self._positions < self._core_ends[self.owners]
        is_bound = self["clause"] | self["conjunction"] | self["verb"]
        if self.order == "first":
            # Before its noun an adjective may have a short form: "tercer país", "nouvel État".
            is_bound |= self._positions < self.heads[self.owners]
            is_bound |= after & in_core & ~self.agrees & self["plural"]
            # "règles d'entreprise contraignantes"
            is_bound |= (
                after & ~self.agrees & self["modifier"] & self._is_plural_adjective & ~_before(self["plural"])
            )
        else:
            is_bound |= after & (in_core | (self["modifier"] & ~self["noun"] & ~self._before_noun))
            # It may be the true head: "products containing nuts".
            is_bound |= (self._positions < self.heads[self.owners]) & self["plural"] & ~self._agrees_by_ending
        return ~self.any(is_bound)

    @property
    def _agrees_by_ending(self) -> Mask:
        return self.agrees & (self["changes"] != 0)

    @cached_property
    def has_name(self) -> Mask:
        """Whether a word has capitals that the language does not give to every noun."""
        if grammar(self.language, "capital_nouns"):
            has_capitals = pc.utf8_is_upper(self._written)
        else:
            has_capitals = pc.utf8_is_upper(pc.utf8_slice_codeunits(after_last_hyphen(self._written), 0, 1))
        return self.any(has_capitals.to_numpy(zero_copy_only=False)[self._ids])

    @property
    def _before_noun(self) -> Mask:
        is_before = _after(self["noun"])
        is_before[self.ends - 1] = False
        return is_before

    @property
    def _is_plural_adjective(self) -> Mask:
        return has_bit(self["changes"], SINGULAR)

    @cached_property
    def _is_noun(self) -> Mask:
        if not grammar(self.language, "capital_nouns"):
            return self["noun"]
        return self._vocabulary.capitalised()[self._ids] & (self["noun"] | ~self["modifier"])

    @cached_property
    def _core_ends(self) -> Counts:
        """A conjunction between two adjectives does not end the core."""
        is_adjective = self["modifier"] | ~self._is_noun
        joins_adjectives = (_after if self.order == "first" else _before)(is_adjective)
        joins_adjectives[self.ends - 1] = False
        ends = self["link"] | self["clause"] | (self["conjunction"] & ~joins_adjectives)
        ends[self.starts] = False
        return self._first(ends)

    def _first(self, marked: Mask) -> Counts:
        """The first marked position of each phrase, or its end."""
        firsts, positions = self.ends.copy(), np.flatnonzero(marked)[::-1]
        firsts[self.owners[positions]] = positions  # Of several for one phrase, the last stays.
        return firsts


def _before(marked: Mask) -> Mask:
    return np.roll(marked, 1)


def _after(marked: Mask) -> Mask:
    return np.roll(marked, -1)


def _cased(word: str, model: str) -> str:
    """With capitals where the model has them."""
    if model.islower():
        return word
    pairs = zip(word, model.ljust(len(word)), strict=False)
    return "".join(new.upper() if old.isupper() else new for new, old in pairs)
