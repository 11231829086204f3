"""Counts the candidates in the reference corpora, and in sections where documents are few."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from supergram.arrays.types import Counts, Indices
from supergram.counting.passes import Findings, Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content

_ENOUGH_DOCUMENTS = 100
_SECTIONS = 245  # As many as the paper cut its book into.
_SHORTEST_SECTION = 50
_ALL_UNITS = np.uint64(0)  # The key of the row that counts the sections themselves.


@dataclass(frozen=True)
class CountInCorpora(Pass):
    """Notes, under `name`, a list with the Spread of the candidates in the corpus or in each reference."""

    name: str
    reads_reference: bool = False

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Tally]]:
        matches = findings.matches(content)
        present = matches.present
        units, unit_count, is_sectioned = _units(content, findings)
        frequency, documents = matches.counts(units.take(matches.firsts))
        keys = np.append(present.rows.astype(np.uint64) + np.uint64(1), _ALL_UNITS)
        sums = {"frequency": np.append(frequency, 0), "documents": np.append(documents, unit_count)}
        owner = 0 if is_sectioned else content.segment.owner
        yield content.segment.reference, Tally(keys, sums, {}, owner)

    def conclude(self, shards: Iterable[tuple[int, Tally]], findings: Findings) -> Findings:
        spreads = []
        for _, tally in sorted(shards, key=lambda shard: shard[0]):
            frequency, documents = np.zeros((2, len(findings.candidates) + 1), np.int64)
            frequency[tally.keys], documents[tally.keys] = tally["frequency"], tally["documents"]
            spreads.append(Spread(frequency[1:], documents[1:], int(documents[_ALL_UNITS])))
        return replace(findings, notes=findings.notes | {self.name: spreads})


@dataclass(frozen=True)
class Spread:
    """Each candidate's frequency in one corpus, the documents or sections that hold it, and all of those."""

    frequency: Counts
    documents: Counts
    all_documents: int


def _units(content: Content, findings: Findings) -> tuple[Indices, int, bool]:
    """The document or section of each position, how many there are, and whether they are sections."""
    segment = content.segment
    size = findings.reference_size if segment.reference else findings.size
    if size.documents >= _ENOUGH_DOCUMENTS:
        return content.parts, int(np.count_nonzero(segment.parts.words)), False
    # A reference's sections are as long as the corpus's, so that a term is as likely to fall in either.
    corpus_units = findings.size.documents if findings.size.documents >= _ENOUGH_DOCUMENTS else _SECTIONS
    section_words = max(findings.size.words // corpus_units, _SHORTEST_SECTION)
    sections = np.maximum(np.rint(segment.parts.words / section_words), segment.parts.words > 0).astype(
        np.int64
    )
    parts, bounds = content.parts, segment.tokens.bounds
    within = (content.tokens - bounds[parts]) * sections[parts] // np.diff(bounds)[parts]
    return (
        (np.cumsum(sections) - sections)[parts].astype(np.int32) + within.astype(np.int32),
        int(sections.sum()),
        True,
    )
