"""The evidence for and against each candidate, as columns. `weights` weighs them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Counts, Indices, Mask, Scores
from supergram.counting.roles import STOP
from supergram.counting.word_values import among, in_word_class, keys_in_class
from supergram.language import data as languages
from supergram.methods.blend.forms import CONJUNCTION, DETERMINER, PREPOSITION, STRUCTURE, has
from supergram.methods.blend.keyness import Keyness
from supergram.methods.blend.kin import Kin
from supergram.methods.blend.nesting import Nesting
from supergram.methods.candidates import Candidates
from supergram.methods.term_keys import singular_words

# The classes of candidate, each of which has its own weights.
WORD, PHRASE, RECURRING = range(3)

_LEAST_RECURRING = 3
_LONG_ACT = 300_000  # words
_ENOUGH_USES = 32
_LONG_IN_CONTENT, _LONG_IN_ALL = 3, 4
_NEIGHBOUR_BITS, _ENOUGH_NEIGHBOURS = 64, 12

Signal = Scores | Counts | Mask
Named = Iterator[tuple[str, Signal]]


def log_of_uses(frequency: Counts) -> Scores:
    return np.log(np.clip(frequency, 1, _ENOUGH_USES))


@dataclass(frozen=True)
class Signals:
    candidates: Candidates
    is_defined: Mask
    is_abbreviated: Mask

    @cached_property
    def classes(self) -> Counts:
        """A long phrase that recurs is judged by how it is used, more than by its words."""
        candidates = self.candidates
        is_long = (candidates.lengths >= _LONG_IN_CONTENT) | (candidates.all_words >= _LONG_IN_ALL)
        recurs = is_long & (candidates.frequency >= _LEAST_RECURRING)
        return np.where(recurs, RECURRING, np.where(candidates.lengths > 1, PHRASE, WORD))

    def columns(self) -> Iterator[tuple[tuple[str, str], Signal]]:
        """Each with the reason that it counts towards and its own name, one at a time, to spare memory."""
        groups = {"length": self._length, "contexts": self._contexts, "keyness": self._keyness}
        groups |= {"noun": self._noun, "complete": self._complete, "fixed": self._fixed, "links": self._links}
        for reason, group in groups.items():
            yield from (((reason, name), signal) for name, signal in group())
        # What the drafters have defined is a term, whatever its words look like.
        yield from ((key, signal * ~self.is_defined) for key, signal in self._doubts())
        yield ("abbreviated", "either side"), self.is_abbreviated
        yield ("defined", "term"), self.is_defined
        yield ("defined", "and used"), self.is_defined * log_of_uses(self.candidates.frequency)
        if "beside_known" in self.candidates.tally.sums:
            yield ("known_company", "share"), self._share("beside_known")

    @property
    def kin(self) -> Kin:
        forms, lists = self.candidates.words.forms, self.candidates.tally.lists
        return Kin(self._singulars, forms[self._heads], forms[self._modifiers], self.classes, lists)

    def _length(self) -> Named:
        ones = np.ones(len(self.candidates))
        yield "base", ones
        yield "words", np.clip(self.candidates.lengths - 2, 0, 2)
        # The longer the text, the more phrases recur by chance.
        yield "large corpus", np.log(np.clip(self.candidates.total_words / _LONG_ACT, 1, 30))
        yield "head first", ones * self._head_is_first
        yield "compounds", ones * bool(languages.grammar(self._language, "compounds"))

    def _contexts(self) -> Named:
        # Long phrases gain fastest from their contexts, and would fill the top of a large corpus's list.
        most = np.where(self.classes == RECURRING, _ENOUGH_NEIGHBOURS, _NEIGHBOUR_BITS)
        left, right = (np.minimum(variety, most) for variety in self._varieties)
        yield "poorer side", np.log(np.minimum(left, right))
        yield "both sides", np.log(left * right)

    def _keyness(self) -> Named:
        keyness = Keyness(self.candidates, self._singulars)
        yield "weakest word", self._each(np.minimum, keyness.of_words)
        yield "family", self._mean(keyness.of_families)
        yield "compound", keyness.of_pieces[self._heads]
        yield "common word", keyness.commonness[self._heads]

    def _noun(self) -> Named:
        words, shares, modifiers = self.candidates.words, self.candidates.words.shares, self._modifiers
        before, after = "before_content", "after_content"
        towards_head, from_head = (after, before) if self._head_is_first else (before, after)
        yield "head", shares.noun[words.forms[self._heads]]
        yield (
            "before its links",
            self._each(np.maximum, (shares.noun + shares.name)[words.forms] * self._in_core),
        )
        yield "after determiner", self._share("after_determiner")
        yield "after a pronoun or an auxiliary", self._share("after_other_stop_word")
        yield "coordinated", self._share("before_conjunction")
        yield "takes an object", self._of_words(self._share("before_determiner"))[modifiers]
        yield "takes a preposition", self._of_words(self._share("before_preposition"))[modifiers]
        yield "usual modifier", self._of_words(self._share(towards_head))[modifiers]
        yield "usual head", self._of_words(self._share(from_head))[self._heads]
        yield "opens with an adverb", shares.adverb[words.firsts]
        yield "participle", shares.participle[words.forms[modifiers]]
        yield "ends in a verb", self._of_words(self._share("before_determiner"))[self._lasts]

    def _complete(self) -> Named:
        frequency, (left, right), words = self.candidates.frequency, self._varieties, self.candidates.words
        chance = _NEIGHBOUR_BITS * (1 - (1 - 1 / _NEIGHBOUR_BITS) ** frequency)
        nested = self._nesting.within_another
        wants_more = self._share("before_determiner") + self._share("before_preposition")
        yield "before punctuation", self._share("before_symbol")
        yield "ends a line", self._share("ends_line")
        yield "quoted", self._share("after_quote")
        yield "stands alone", self._share("whole")
        yield "varied on each side", np.log(np.minimum(left * 2, right) / chance)
        yield "in a longer phrase", (nested / frequency) ** 2
        yield "half of a pair", (nested / frequency) ** 2 * self._share("before_conjunction")
        yield "open participle", words.shares.participle[words.lasts] * wants_more
        yield "ends other terms", np.log1p(self._nesting.ends_others)

    def _fixed(self) -> Named:
        yield "outside longer phrases", log_of_uses(self.candidates.frequency - self._nesting.within_another)
        yield "heading or cell", np.log1p(self.candidates.tally["fills_line"])
        yield "cohesion", np.log(self._nesting.cohesion())

    def _links(self) -> Named:
        candidates, traits = self.candidates, self.candidates.content.segment.view.traits
        stop_words = candidates.all_words - candidates.lengths
        follows_conjunction = self._follows(has(traits, CONJUNCTION))
        is_article = has(traits, DETERMINER) & ~has(traits, PREPOSITION)
        yield "stop words", stop_words / np.maximum(candidates.lengths - 1, 1)
        yield "first link", (stop_words > 0) * self._head_is_first
        yield "determiners", candidates.sum_over_words(self._follows(is_article))
        yield "conjunctions", candidates.sum_over_words(follows_conjunction)
        yield "two terms", (1 - self._nesting.cohesion(follows_conjunction)) ** 2

    def _doubts(self) -> Iterator[tuple[tuple[str, str], Signal]]:
        candidates, words = self.candidates, self.candidates.words
        inside_sentences = candidates.frequency - candidates.tally["starts_sentence"]
        is_acronym = pc.utf8_is_upper(candidates.spelled.texts).to_numpy(zero_copy_only=False)
        capitals = candidates.tally["capital_first"] / (inside_sentences + 0.5) * ~is_acronym
        singular = candidates.content.segment.vocabulary._replace(hashes=hash_strings(self._singulars))
        is_vague = in_word_class(singular, self._language, "vague_words") | self._in_class("vague_words")
        is_vague |= among(singular, keys_in_class(self._language, "vague_words"))
        yield ("repeat", "same words"), self._repeats_another
        yield ("repeat", "a word twice"), self._has_a_word_twice
        is_vague = is_vague[words.forms]
        yield ("vague", "word"), self._each(np.maximum, is_vague)
        yield ("vague", "loosely attached"), self._nesting.dispensable(is_vague)
        yield ("name", "acronyms"), self._mean(self._of_words(is_acronym))
        yield ("name", "capitals"), self._mean(self._of_words(capitals))
        yield ("name", "lexicon"), self._each(np.maximum, words.shares.name[words.forms])
        yield ("name", "address"), candidates.tally["in_address"] / candidates.frequency
        yield ("citation", "before a number"), self._mean(self._of_words(self._share("before_number")))
        is_structure = has(candidates.content.segment.view.traits, STRUCTURE)
        yield ("citation", "structure word"), self._each(np.maximum, is_structure[words.forms])

    @property
    def _language(self) -> str:
        return self.candidates.lists.language

    @property
    def _head_is_first(self) -> bool:
        return languages.grammar(self._language, "head") == "first"

    def _share(self, flag: str) -> Scores:
        """Of a candidate's occurrences. The 1 keeps a single occurrence from proving much."""
        return self.candidates.tally[flag] / (self.candidates.frequency + 1)

    @property
    def _firsts(self) -> Indices:
        return self.candidates.content.bounds[:-1]

    @property
    def _lasts(self) -> Indices:
        return self.candidates.content.bounds[1:] - 1

    @property
    def _heads(self) -> Indices:
        return self._firsts if self._head_is_first else self._lasts

    @property
    def _modifiers(self) -> Indices:
        """The position at the other end from the head."""
        return self._lasts if self._head_is_first else self._firsts

    def _follows(self, by_form: Mask) -> Mask:
        """For each position, whether such a stop word stands between it and the one before."""
        content = self.candidates.content
        is_such = (by_form & (content.form_roles == STOP))[content.segment.tokens.forms]
        return np.diff(np.cumsum(is_such, dtype=np.int32)[content.tokens], prepend=0) > 0

    @property
    def _in_core(self) -> Mask:
        """Which positions come before their candidate's first preposition."""
        content = self.candidates.content
        passed = np.cumsum(self._follows(has(content.segment.view.traits, PREPOSITION)), dtype=np.int32)
        return passed == passed[self._firsts][content.parts]

    def _each(self, combine: np.ufunc, by_position: Scores | Mask) -> Scores:
        return combine.reduceat(by_position, self._firsts)

    def _mean(self, by_position: Scores) -> Scores:
        return self.candidates.sum_over_words(by_position) / self.candidates.lengths

    def _of_words(self, column: Scores | Mask) -> Scores:
        """For each position, the value that its word has as a candidate of its own."""
        return np.append(column, 0.0)[self._word_rows]

    @cached_property
    def _word_rows(self) -> Indices:
        content = self.candidates.content
        rows = np.flatnonzero(self.candidates.lengths == 1)
        words = KeyIndex(content.keys[content.bounds[rows]])
        return np.append(rows[words.firsts], ABSENT)[words.find(content.keys)]

    @cached_property
    def _varieties(self) -> list[Scores]:
        tally = self.candidates.tally
        return [
            np.bitwise_count(tally[side]).astype(float) for side in ("left_neighbours", "right_neighbours")
        ]

    @cached_property
    def _nesting(self) -> Nesting:
        return Nesting(self.candidates)

    @cached_property
    def _singulars(self) -> pa.StringArray:
        return singular_words(self.candidates.content.segment)

    @property
    def _repeats_another(self) -> Mask:
        """Whether a commoner candidate has the same words, in another order or with other links."""
        frequency = self.candidates.frequency
        bags = KeyIndex(np.add.reduceat(self.candidates.content.keys, self._firsts))
        commonest = np.zeros(len(bags), np.int64)
        np.maximum.at(commonest, bags.groups, frequency)
        return frequency < commonest[bags.groups]

    @property
    def _has_a_word_twice(self) -> Mask:
        """As two terms that are joined do: "keeper or former keeper"."""
        content = self.candidates.content
        distinct = KeyIndex(content.keys * (2 * content.parts + 1).astype(np.uint64))
        return (
            np.bincount(content.parts[distinct.firsts], minlength=len(self.candidates))
            < self.candidates.lengths
        )

    def _in_class(self, name: str) -> Mask:
        return in_word_class(self.candidates.content.segment.vocabulary, self._language, name)
