"""What a method must say, and what all methods share: from findings to a ranked list."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Mask
from supergram.counting.matches import PhraseFinder, whole_keys
from supergram.counting.ngrams import CountNgrams, threshold_for
from supergram.counting.occurrences import TermFinder
from supergram.counting.passes import Findings, Pass
from supergram.counting.roles import roles_of
from supergram.counting.sieve import SieveNgrams
from supergram.counting.spelling import SpellCandidates
from supergram.counting.variants import CountVariants
from supergram.counting.windows import Content
from supergram.counting.word_values import Reduce, keys_after, per_word
from supergram.methods.candidates import Candidates
from supergram.results.tables import conform
from supergram.settings import Settings
from supergram.tokens.segment import Segment, Size, tokenize

# A pass over the segments, or a function that works on the findings alone.
Step = Pass | Callable[[Findings], Findings]
Columns = dict[str, Any]


_warn_once = lru_cache(logging.getLogger(__name__).warning)


class Ranking(NamedTuple):
    """One list: its rows of `terms`, its row of `lists`, and what finds its occurrences."""

    terms: pa.Table
    summary: pa.Table
    finder: TermFinder | None


@dataclass(frozen=True)
class Method(ABC):
    settings: Settings
    _indices: dict[tuple[str, str], KeyIndex] = field(default_factory=dict, compare=False, repr=False)

    # Maps the words that count as one, such as those with one stem, to the same string.
    reduce: ClassVar[Reduce | None] = None
    cut_off: ClassVar[float] = -np.inf

    @property
    @abstractmethod
    def steps(self) -> Sequence[Step]:
        """What to count, in order. They must leave the candidates and their texts."""

    @abstractmethod
    def score(self, candidates: Candidates) -> Columns:
        """Columns of `terms`, with at least `score`. One named `listed` chooses the rows to keep."""

    def find_candidates(self, shortest: int, longest: int) -> list[Step]:
        """The steps that most methods begin with."""
        variants = [CountVariants()] if type(self).reduce else []
        return [SieveNgrams(longest), CountNgrams(shortest, longest), *variants, SpellCandidates()]

    def content(self, segment: Segment) -> Content:
        """The segment as this method sees it: which words are content, and which count as the same."""
        vocabulary, reduce = segment.vocabulary, type(self).reduce
        keys = per_word(keys_after(reduce), vocabulary, segment.language) if reduce else vocabulary.hashes
        return Content.of(segment, keys, roles_of(vocabulary, segment.language, self.settings))

    def threshold(self, words: int) -> int:
        return threshold_for(words)

    def begin(self, language: str, size: Size, reference_size: Size) -> Findings:
        if self.settings.reference and not reference_size.words:
            _warn_once(f"The reference holds no readable text in {language!r}, so that list has no contrast.")
        threshold = self.settings.min_frequency or self.threshold(size.words)
        return Findings(self.settings, language, size, reference_size, threshold)

    def phrases(self, texts: pa.StringArray | Sequence[str], language: str) -> Content:
        """Terms as this method sees them, one part for each."""
        return self.content(
            tokenize(texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string()), language)
        )

    def candidates(self, findings: Findings) -> Candidates:
        return Candidates(findings, self.phrases(findings.texts, findings.language))

    def note_known_terms(self, findings: Findings) -> Findings:
        finder = PhraseFinder.of(self.phrases(self.settings.known_terms, findings.language))
        return replace(findings, notes=findings.notes | {"known": finder})

    def rank(self, findings: Findings, document: str | None = None) -> Ranking:
        table = self._table(self.candidates(findings))
        order = [("score", "descending"), ("frequency", "descending"), ("term", "ascending")]
        table = table.take(pc.sort_indices(table, order))
        identity = {"language": findings.language, "document": document}
        sizes = {"words": findings.size.words, "threshold": findings.threshold, "terms": len(table)}
        return Ranking(
            conform("terms", table, rank=np.arange(1, len(table) + 1), **identity),
            conform("lists", pa.Table.from_pylist([identity | sizes])),
            self.finder(table["term"].combine_chunks(), findings.language)
            if self.settings.occurrences
            else None,
        )

    def finder(self, terms: pa.StringArray, language: str) -> TermFinder:
        return TermFinder(terms, PhraseFinder.of(self.phrases(terms, language)))

    def _table(self, candidates: Candidates) -> pa.Table:
        """The rows that are listed, in no order."""
        settings, findings = self.settings, candidates.findings
        columns = self.score(candidates)
        # Rounded, so that scores that differ only by rounding noise tie, and break the same way everywhere.
        columns["score"] = scores = np.round(columns["score"], 12) + 0.0
        if settings.min_score is not None or "accepted" not in columns:
            columns["accepted"] = scores >= (
                self.cut_off if settings.min_score is None else settings.min_score
            )
        if findings.other_forms is not None:
            columns["variants"] = findings.other_forms
        if "kind" not in columns:
            columns["kind"] = pa.array(["word", "ngram"]).take((candidates.lengths > 1).astype(np.int8))
        listed = columns.pop("listed", True) & ~self._among(candidates, "exclude")
        if settings.no_verb_edges:
            listed &= ~candidates.words.has_verb_at_edge
        counts = {
            "words": candidates.lengths,
            "frequency": candidates.frequency,
            "documents": candidates.documents,
        }
        known = self._among(candidates, "known_terms")
        return pa.table({"term": findings.texts, "known": known} | counts | columns).filter(listed)

    def _among(self, candidates: Candidates, option: str) -> Mask:
        """Which candidates are in a user's list, in any form that this method counts as the same."""
        terms, language = getattr(self.settings, option), candidates.findings.language
        if not terms:
            return np.zeros(len(candidates), bool)
        if (option, language) not in self._indices:  # In document scope it is asked for again and again.
            keys, is_whole = whole_keys(self.phrases(terms, language))
            self._indices[option, language] = KeyIndex(keys[is_whole])
        return self._indices[option, language].find(candidates.tally.keys) != ABSENT
