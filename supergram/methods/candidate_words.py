"""What the lexicon says of the words in the candidates."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from supergram.arrays.strings import python_strings, strings_of
from supergram.arrays.types import Bytes, Indices, Mask, Scores
from supergram.counting.roles import CONTENT
from supergram.counting.windows import Content
from supergram.counting.word_values import ValuesOf, in_word_class, per_word
from supergram.language import data as languages
from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.lexicon.parts_of_speech import PartsOfSpeech, parts_of_speech
from supergram.language.tokens.vocabulary import NUMBER

RAREST = 1e-9  # The general frequency of a word that the lists lack.
_TAGS = np.frombuffer(b"NAVGRON", np.uint8)  # In the order of PartsOfSpeech.
_NOUN_ENOUGH = 0.3


@dataclass(frozen=True)
class CandidateWords:
    """Arrays by form. `forms` indexes them by position, and `firsts` and `lasts` by candidate."""

    content: Content

    @cached_property
    def strings(self) -> list[str]:
        return python_strings(self.content.segment.vocabulary.words)

    @property
    def forms(self) -> Indices:
        return self.content.forms

    @property
    def firsts(self) -> Indices:
        return self.forms[self.content.bounds[:-1]]

    @property
    def lasts(self) -> Indices:
        return self.forms[self.content.bounds[1:] - 1]

    @cached_property
    def shares(self) -> PartsOfSpeech:
        return PartsOfSpeech(*self._per_word(_shares).T)

    @cached_property
    def general_frequencies(self) -> Scores:
        return np.maximum(self._per_word(general_frequencies), RAREST)

    def _per_word(self, values_of: ValuesOf) -> Scores:
        return per_word(values_of, self.content.segment.vocabulary, self.content.segment.language)

    @cached_property
    def tags(self) -> Bytes:
        """One letter for each form, as the patterns of grammar.tsv use them. In doubt, a noun."""
        segment, shares = self.content.segment, self.shares
        tags: NDArray[Any] = _TAGS[np.argmax(shares, axis=0)]
        tags[shares.noun + shares.name >= _NOUN_ENOUGH] = ord("N")
        tags[segment.vocabulary.shapes == NUMBER] = ord("X")
        is_stop = self.content.form_roles != CONTENT
        tags[is_stop] = ord("O")
        for name, tag in (("determiners", "D"), ("linking_prepositions", "P")):
            tags[is_stop & in_word_class(segment.vocabulary, segment.language, name)] = ord(tag)
        return tags

    @cached_property
    def patterns(self) -> pa.StringArray:
        """The tags of each candidate, such as "ANPN"."""
        tokens = self.content.segment.tokens
        return strings_of(self.tags[tokens.forms], tokens.bounds)

    def match(self, name: str) -> Mask:
        """Which candidates fit a pattern of the language's grammar. All do in a language without one."""
        pattern = languages.grammar(self.content.segment.language, name) or ".*"
        return pc.match_substring_regex(self.patterns, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)

    @property
    def has_verb_at_edge(self) -> Mask:
        """A participle may open a term ("covered bonds"), and only a gerund may close one."""
        is_gerund = np.array([word.endswith("ing") for word in self.strings], bool)
        shares = self.shares
        closes_badly = shares.verb + shares.participle * ~is_gerund > 0.5
        return (shares.verb > 0.5)[self.firsts] | closes_badly[self.lasts]


def _shares(words: pa.StringArray, language: str) -> Scores:
    return np.column_stack(parts_of_speech(words, language))
