"""What a method must say, and what all methods share: from findings to a ranked list."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.strings import take_strings
from supergram.arrays.types import Keys
from supergram.corpus.segment import Segment, Size, View, tokenize
from supergram.counting.finders import PhraseFinder, whole_keys
from supergram.counting.ngrams import CountNgrams, threshold_for
from supergram.counting.occurrences import TermFinder
from supergram.counting.passes import Findings, Step
from supergram.counting.roles import roles_of
from supergram.counting.sieve import SieveNgrams
from supergram.counting.spelling import SpellCandidates
from supergram.counting.variants import CountVariants
from supergram.counting.windows import Content
from supergram.counting.word_values import Reduce, keys_after, per_word
from supergram.methods.candidates import Candidates
from supergram.methods.user_lists import Texts, UserList
from supergram.model.schemas import conform
from supergram.model.settings import Settings

Columns = dict[str, Any]
KINDS = pa.array(["word", "ngram", "supergram"])


_warn_once = lru_cache(logging.getLogger(__name__).warning)


class Ranking(NamedTuple):
    """One list: its rows of `terms` and of other tables, and what finds its occurrences."""

    tables: dict[str, pa.Table]
    finder: TermFinder | None


@dataclass(frozen=True)
class Method(ABC):
    settings: Settings
    _user_lists: dict[tuple[str, str], UserList] = field(default_factory=dict, compare=False, repr=False)

    # Maps the words that count as one, such as those with one stem, to the same string.
    reduce: ClassVar[Reduce | None] = None
    cut_off: ClassVar[float] = -np.inf
    finds_marks: ClassVar[bool] = False  # whether it needs definitions and abbreviations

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

    def view(self, segment: Segment) -> View:
        """Which forms count as the same, and which are content."""
        vocabulary, reduce = segment.vocabulary, type(self).reduce
        keys = per_word(keys_after(reduce), vocabulary, segment.language) if reduce else vocabulary.hashes
        return segment.view._replace(keys=keys, roles=roles_of(vocabulary, segment.language, self.settings))

    def viewed(self, segment: Segment) -> Segment:
        return segment if len(segment.view.keys) else replace(segment, view=self.view(segment))

    def content(self, segment: Segment) -> Content:
        segment = self.viewed(segment)
        return Content(segment, segment.view.keys, segment.view.roles)

    def threshold(self, words: int) -> int:
        return threshold_for(words)

    def begin(self, language: str, size: Size, reference_size: Size) -> Findings:
        if self.settings.reference and not reference_size.words:
            _warn_once(f"The reference holds no readable text in {language!r}, so that list has no contrast.")
        size = size._replace(documents=max(size.documents, 1))  # It may start late in a long text.
        threshold = self.settings.min_frequency or self.threshold(size.words)
        return Findings(self.settings, language, size, reference_size, threshold)

    def phrases(self, texts: Texts, language: str) -> Content:
        """Terms as this method sees them, one part for each."""
        return self.content(tokenize(texts, language))

    def candidates(self, findings: Findings) -> Candidates:
        return Candidates(findings, self.phrases(findings.texts, findings.language))

    def known_forms(self, findings: Findings) -> Texts:
        return self.settings.known_terms.of(findings.language)

    def note_known_terms(self, findings: Findings) -> Findings:
        if not self.settings.known_terms:
            return findings
        finder = PhraseFinder.of(self.phrases(self.known_forms(findings), findings.language))
        return replace(findings, notes=findings.notes | {"known": finder})

    def rank(self, findings: Findings, document: str | None = None) -> Ranking:
        table = self.listing(candidates := self.candidates(findings))
        order = [("score", "descending"), ("frequency", "descending"), ("term", "ascending")]
        table = table.take(pc.sort_indices(table, order))
        identity = {"language": findings.language, "document": document}
        sizes = {"words": findings.size.words, "threshold": findings.threshold, "terms": len(table)}
        tables = {
            "terms": conform("terms", table, rank=np.arange(1, len(table) + 1), **identity),
            "lists": conform("lists", pa.Table.from_pylist([identity | sizes])),
        }
        finder = self.finder(candidates, table) if self.settings.occurrences else None
        return Ranking(tables | self.more_tables(findings, **identity), finder)

    def more_tables(self, findings: Findings, **identity: str | None) -> dict[str, pa.Table]:
        return {}

    def finder(self, candidates: Candidates, table: pa.Table) -> TermFinder:
        """Finds the terms of the ranked listing, in all their forms."""
        phrases = candidates.findings.finder or PhraseFinder.of(candidates.content)
        return TermFinder(table["term"].combine_chunks(), phrases.only(table["row"].to_numpy()))

    def listing(self, candidates: Candidates) -> pa.Table:
        """The rows that are listed, in no order, each with the `row` of its candidate."""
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
            columns["kind"] = take_strings(KINDS, (candidates.lengths > 1).astype(np.int32))
        listed = columns.pop("listed", True) & ~self.user_list("exclude", findings.language).holds(
            findings.texts
        )
        if settings.no_verb_edges:
            listed &= ~candidates.words.has_verb_at_edge
        counts = {
            "words": candidates.lengths,
            "frequency": candidates.frequency,
            "documents": candidates.documents,
        }
        known = self.user_list("known_terms", findings.language).holds(findings.texts)
        return pa.table(
            {"term": findings.texts, "known": known, "row": np.arange(len(candidates))} | counts | columns
        ).filter(listed)

    def user_list(self, option: str, language: str) -> UserList:
        if (option, language) not in self._user_lists:  # In document scope it is asked for again and again.
            keys_of = partial(self.entry_keys, language=language)
            self._user_lists[option, language] = UserList(
                getattr(self.settings, option).of(language), keys_of
            )
        return self._user_lists[option, language]

    def entry_keys(self, terms: Texts, language: str) -> Keys:
        """Equal for terms that this method would list as one."""
        phrases = self.phrases(terms, language)
        return whole_keys(phrases.literal(phrases.form_keys))[0]
