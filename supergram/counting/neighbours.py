"""What stands just before and just after the candidates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Counts, Keys, Mask
from supergram.counting.counted import Counted
from supergram.counting.matches import Matches
from supergram.counting.passes import Pass
from supergram.counting.sums import SumOverOccurrences
from supergram.counting.tally import Tally, merge
from supergram.counting.windows import FACTOR, Content
from supergram.counting.word_values import in_word_class, per_word
from supergram.language.lexicon.parts_of_speech import parts_of_speech


@dataclass(frozen=True)
class FindContextWords(Pass[Tally]):
    """Beside how many `terms`, of the candidates that `is_top` marks, each word stands."""

    counted: Counted
    is_top: Mask

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        matches = self.counted.matches(content)
        matches = matches.take(self.is_top[matches.rows])
        sides = list(_adjacent_words(content, matches))
        words = np.concatenate([keys[is_there] for keys, is_there in sides])
        rows = np.concatenate([matches.rows[is_there] for _, is_there in sides])
        pairs = KeyIndex(words * FACTOR + rows.astype(np.uint64))
        return Tally(pairs.distinct.copy(), {}, {"word": words[pairs.firsts]}).shards(
            self.counted.lists.shard_count
        )

    def prune(self, total: Tally) -> Tally:
        words = KeyIndex(total["word"])
        return Tally(words.distinct.copy(), {"terms": np.bincount(words.groups, minlength=len(words))}, {})

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Tally:
        return merge([shard for _, shard in shards])


@dataclass(frozen=True)
class SumContextWeights(SumOverOccurrences):
    """Over a candidate's neighbours, the sum of the top terms that each stands beside."""

    context_words: Tally

    sums = ("context",)

    def values(self, content: Content, matches: Matches) -> Iterable[Counts]:
        words = self.context_words
        weights = np.append(words["terms"], 0)  # The last is for ABSENT.
        before, after = (
            weights[words.index.find(keys)] * there for keys, there in _adjacent_words(content, matches)
        )
        return [before + after]


class CountOpenings(SumOverOccurrences):
    """How often a candidate follows a determiner, a preposition or a content word, and precedes one."""

    sums = ("after_determiner", "after_preposition", "after_word", "before_word")

    def values(self, content: Content, matches: Matches) -> Iterable[Mask]:
        segment = content.segment
        previous = segment.previous_forms(content.tokens[matches.firsts])
        for name in ("determiners", "prepositions"):
            yield np.append(in_word_class(segment.vocabulary, segment.language, name), False)[previous]
        yield content.adjoins[matches.firsts]
        yield content.adjoins[matches.lasts + 1]


def _adjacent_words(content: Content, matches: Matches) -> Iterator[tuple[Keys, Mask]]:
    """On each side: the key of the word there, and whether there is a noun, an adjective or a verb."""
    segment = content.segment
    counts = per_word(_is_context_word, segment.vocabulary, segment.language)
    for gap, beside in ((matches.firsts, matches.firsts - 1), (matches.lasts + 1, matches.lasts + 1)):
        forms = segment.tokens.forms[content.tokens.take(beside, mode="clip")]
        yield content.keys.take(beside, mode="clip"), content.adjoins[gap] & counts[forms]


def _is_context_word(words: pa.StringArray, language: str) -> Mask:
    shares = parts_of_speech(words, language)
    return shares.adverb + shares.other < 0.5
