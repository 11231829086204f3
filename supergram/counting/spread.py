"""Counts the candidates in the corpus and its references, and in sections where documents are few."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from supergram.arrays.types import Counts, Indices
from supergram.counting.counted import Counted
from supergram.counting.lists import Lists
from supergram.counting.passes import Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

_ENOUGH_DOCUMENTS = 100
_SECTIONS = 245  # As many as the paper cut its book into.
_SHORTEST_SECTION = 50


@dataclass(frozen=True)
class Spread:
    """Each candidate's frequency in one corpus, the documents or sections that hold it, and all of those."""

    frequency: Counts
    documents: Counts
    all_documents: Counts


@dataclass(frozen=True)
class CountInCorpus(Pass[list[Spread]]):
    """A tally's first keys are the numbers of the lists, and count their sections. The candidates follow."""

    counted: Counted

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        lists, matches = self.counted.lists, self.counted.matches(content)
        sections, by_part, is_cut = _sections(content, lists)
        frequency, documents = matches.counts(sections.take(matches.firsts))
        numbers, places = np.unique(content.part_lists, return_inverse=True)
        sums = {
            "frequency": np.append(np.zeros(len(numbers), np.int64), frequency),
            "documents": np.append(np.bincount(places, by_part).astype(np.int64), documents),
        }
        keys = np.append(numbers, matches.present.rows + len(lists)).astype(np.uint64)
        yield content.segment.reference, Tally(keys, sums, {}, 0 if is_cut else content.segment.owner)

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> list[Spread]:
        spreads, first, candidates = [], len(self.counted.lists), self.counted.tally
        for _, tally in sorted(shards, key=lambda shard: shard[0]):
            frequency, documents = np.zeros((2, first + len(candidates)), np.int64)
            frequency[tally.keys], documents[tally.keys] = tally["frequency"], tally["documents"]
            spreads.append(
                Spread(frequency[first:], documents[first:], candidates.per_row(documents[:first]))
            )
        return spreads


class CountInReferences(CountInCorpus):
    """A Spread for each reference that has text in the language."""

    reads_reference = True

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        """Each list cuts a reference into sections of its own length."""
        lists = self.counted.lists
        for number in np.flatnonzero(lists.is_wanted):
            own = lists.numbered(np.full_like(content.part_lists, number))
            yield from super().scan(replace(content, lists=own))


def _sections(content: Content, lists: Lists) -> tuple[Indices, Counts, bool]:
    """The document or section of each position, how many each part has, and whether they are sections."""
    segment = content.segment
    documents = lists.reference_size.documents if segment.reference else lists.documents.max()
    if documents >= _ENOUGH_DOCUMENTS:
        return content.parts, (segment.parts.words > 0).astype(np.int64), False
    # A reference's sections are as long as the corpus's, so that a term is as likely to fall in either.
    in_corpus = np.where(lists.documents >= _ENOUGH_DOCUMENTS, lists.documents, _SECTIONS)
    section_words = np.maximum(lists.words // in_corpus, _SHORTEST_SECTION)[content.part_lists]
    by_part = np.maximum(np.rint(segment.parts.words / section_words), segment.parts.words > 0).astype(
        np.int64
    )
    parts, bounds = content.parts, segment.tokens.bounds
    within = (content.tokens - bounds[parts]) * by_part[parts] // np.diff(bounds)[parts]
    return ((np.cumsum(by_part) - by_part)[parts] + within).astype(np.int32), by_part, True
