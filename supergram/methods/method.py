"""What a method must say, and what all methods share: from findings to a ranked list."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.counting.ngrams import threshold_for
from supergram.counting.occurrences import TermFinder
from supergram.counting.passes import Findings, Pass
from supergram.counting.roles import roles_of
from supergram.counting.windows import Content
from supergram.methods.candidates import Candidates
from supergram.results.tables import conform
from supergram.settings import Settings
from supergram.tokens.segment import Segment, tokenize


class Ranking(NamedTuple):
    """One list: its rows of `terms`, its row of `lists`, and what finds its occurrences."""

    terms: pa.Table
    summary: pa.Table
    finder: TermFinder | None


@dataclass(frozen=True)
class Method(ABC):
    settings: Settings

    @property
    @abstractmethod
    def passes(self) -> Sequence[Pass]:
        """What to count, in order. The last must leave the candidates and their texts."""

    @abstractmethod
    def score(self, candidates: Candidates) -> dict[str, Any]:
        """Columns of `terms`, with at least `kind` and `score`, and `listed`: the rows to keep."""

    def content(self, segment: Segment) -> Content:
        """The segment as this method sees it: which words are content, and which count as the same."""
        roles = roles_of(segment.vocabulary, segment.language, self.settings)
        return Content.of(segment, segment.vocabulary.hashes, roles)

    def begin(self, language: str, words: int, documents: int) -> Findings:
        threshold = self.settings.min_frequency or threshold_for(words)
        return Findings(self.settings, language, words, documents, threshold)

    def rank(self, findings: Findings, document: str | None = None) -> Ranking:
        assert findings.candidates is not None
        tally = findings.candidates
        candidates = Candidates(findings, tally, self.content(tokenize(findings.texts, findings.language)))
        columns = self.score(candidates)
        # Rounded, so that scores that differ only by rounding noise tie, and break the same way everywhere.
        scores = np.round(columns["score"], 12)
        accepted = (
            np.ones(len(tally), bool)
            if self.settings.min_score is None
            else scores >= self.settings.min_score
        )
        table = pa.table(
            {"term": findings.texts, "key": tally.keys, "words": candidates.lengths, "accepted": accepted}
            | {"frequency": tally["frequency"], "documents": tally["documents"]}
            | columns
            | {"score": scores}
        )
        table = table.filter(table["listed"])
        order = [("score", "descending"), ("frequency", "descending"), ("term", "ascending")]
        table = table.take(pc.sort_indices(table, order))
        identity = {"language": findings.language, "document": document}
        sizes = {"words": findings.words, "threshold": findings.threshold, "terms": len(table)}
        return Ranking(
            conform("terms", table, rank=np.arange(1, len(table) + 1), **identity),
            conform("lists", pa.Table.from_pylist([identity | sizes])),
            self._finder(table, findings.language) if self.settings.occurrences else None,
        )

    def _finder(self, table: pa.Table, language: str) -> TermFinder:
        terms = table["term"].combine_chunks()
        return TermFinder.of(terms, table["key"].to_numpy(), self.content(tokenize(terms, language)))
