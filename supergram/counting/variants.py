"""Counts the spellings of each candidate, for methods that count several as one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Bytes, Counts, Indices
from supergram.corpus.segment import Segment
from supergram.counting.counted import Counted
from supergram.counting.lists import in_lists
from supergram.counting.passes import Pass
from supergram.counting.tally import Tally, concatenate, samples_at
from supergram.counting.windows import Content, keys_of_tokens
from supergram.counting.word_values import among
from supergram.language.data import grammar
from supergram.language.lexicon.nouns import GENDERS
from supergram.language.tokens.scanner import STARTS_SENTENCE


@dataclass(frozen=True)
class CountVariants(Pass[Tally]):
    """A row for each spelling, with its candidate's `row` and its `frequency`.

    `inside` counts it where it does not start a sentence, which is where capitals mean something.
    With `articles`, a column for each gender counts it after an article of that gender.
    """

    counted: Counted
    keep_case: bool = False
    articles: bool = False

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        segment = content.segment
        matches = self.counted.new_matches(content)
        _, first_tokens, last_tokens = matches.in_tokens(content)
        keys = hash_strings(segment.vocabulary.cased()) if self.keep_case else segment.vocabulary.hashes
        written = keys_of_tokens(first_tokens, last_tokens, segment.tokens.forms, keys)
        spellings = KeyIndex(in_lists(written, content.lists_at(matches.firsts)))
        frequency, inside = _count(spellings.groups, len(spellings), first_tokens, segment.tokens.flags)
        rows, firsts, lasts = (column.take(spellings.firsts) for column in matches)
        sums = {"frequency": frequency, "inside": inside}
        if self.articles:
            sums |= _after_articles(segment, first_tokens, spellings)
        samples = samples_at(content, firsts, lasts - firsts + 1) | {"row": rows}
        return Tally(spellings.distinct.copy(), sums, samples).shards(self.counted.lists.shard_count)

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Tally:
        return concatenate([shard for _, shard in shards])


def _after_articles(segment: Segment, first_tokens: Indices, spellings: KeyIndex) -> dict[str, Counts]:
    articles = {gender: words for gender in GENDERS if (words := grammar(segment.language, gender).split())}
    if not articles:
        return {}
    before, sums = segment.previous_forms(first_tokens), {}
    for gender, words in articles.items():
        is_article = np.append(among(segment.vocabulary, tuple(words)), False)
        sums[gender] = np.bincount(spellings.groups[is_article[before]], minlength=len(spellings))
    return sums


@kernel
def _count(groups: Indices, group_count: int, first_tokens: Indices, flags: Bytes) -> tuple[Counts, Counts]:
    """Each group's matches, and those of them that do not start a sentence."""
    frequency, inside = np.zeros(group_count, np.int64), np.zeros(group_count, np.int64)
    for match in range(len(groups)):
        group = np.uint32(groups[match])
        frequency[group] += 1
        inside[group] += flags[np.uint32(first_tokens[match])] & STARTS_SENTENCE == 0
    return frequency, inside
