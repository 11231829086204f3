"""What a method must say, and what all methods share: from scores to ranked lists."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import places_in_runs
from supergram.arrays.strings import take_strings
from supergram.arrays.types import Indices, Keys
from supergram.corpus.segment import Segment, View, tokenize
from supergram.counting.company import KnownTerms
from supergram.counting.counted import Spelled
from supergram.counting.finders import PhraseFinder, whole_keys
from supergram.counting.lists import Lists
from supergram.counting.ngrams import CountNgrams, threshold_for
from supergram.counting.occurrences import TermFinder
from supergram.counting.roles import roles_of
from supergram.counting.sieve import SieveNgrams
from supergram.counting.spelling import SpellCandidates, SpellVariants
from supergram.counting.steps import Steps
from supergram.counting.totals import Totals
from supergram.counting.variants import CountVariants
from supergram.counting.windows import Content
from supergram.counting.word_values import Reduce, keys_after, per_word
from supergram.methods.candidates import Candidates
from supergram.methods.marked import GatherMarks, Marked
from supergram.methods.term_columns import columns_of
from supergram.methods.user_lists import Texts, UserList
from supergram.model.schemas import conform
from supergram.model.settings import Settings

Columns = dict[str, Any]
KINDS = pa.array(["word", "ngram", "supergram"])
_ORDER = [("list", "ascending"), ("score", "descending"), ("frequency", "descending"), ("term", "ascending")]


class Ranking(NamedTuple):
    """Some lists: their rows of `terms` and of other tables, and what finds their occurrences."""

    lists: Lists
    tables: dict[str, pa.Table]
    finder: TermFinder
    totals: Totals | None = None  # if the method can go on from them


@dataclass(frozen=True)
class Method(ABC):
    settings: Settings
    _user_lists: dict[tuple[str, str], UserList] = field(default_factory=dict, compare=False, repr=False)

    # Maps the words that count as one, such as those with one stem, to the same string.
    reduce: ClassVar[Reduce | None] = None
    cut_off: ClassVar[float] = -np.inf
    finds_marks: ClassVar[bool] = False  # whether it needs definitions and abbreviations

    @abstractmethod
    def plan(self, steps: Steps) -> Ranking:
        """What to count, in order, and how to rank from that."""

    @property
    def has_marks(self) -> bool:
        return self.finds_marks or self.settings.definitions

    def whole_plan(self, steps: Steps) -> Ranking:
        """With the abbreviations, where only the user asks for them."""
        if self.finds_marks or not self.has_marks:
            return self.plan(steps)
        marked = steps.scan(GatherMarks, steps.lists)
        return steps.derive(with_abbreviations, self.plan(steps), marked)

    @classmethod
    def joins_forms(cls) -> bool:
        """Whether it lists a singular and its plural as one term."""
        return cls.reduce is not None

    def find_candidates(self, steps: Steps, shortest: int, longest: int) -> Spelled:
        """The steps that most methods begin with."""
        sieve = steps.scan(SieveNgrams, steps.lists, longest)
        counted = steps.scan(CountNgrams, steps.lists, sieve, shortest, longest)
        if not type(self).reduce:
            return steps.scan(SpellCandidates, counted)
        return steps.scan(SpellVariants, counted, steps.scan(CountVariants, counted))

    def view(self, segment: Segment) -> View:
        """Which forms count as the same, and which are content."""
        vocabulary, reduce = segment.vocabulary, type(self).reduce
        keys = per_word(keys_after(reduce), vocabulary, segment.language) if reduce else vocabulary.hashes
        return segment.view._replace(keys=keys, roles=roles_of(vocabulary, segment.language, self.settings))

    def viewed(self, segment: Segment) -> Segment:
        return segment if len(segment.view.keys) else replace(segment, view=self.view(segment))

    def content(self, segment: Segment, lists: Indices | None = None) -> Content:
        segment = self.viewed(segment)
        return Content(segment, segment.view.keys, segment.view.roles, lists)

    def threshold(self, words: int) -> int:
        return threshold_for(words)

    def phrases(self, texts: Texts, language: str, lists: Indices | None = None) -> Content:
        """Terms as this method sees them, one part for each."""
        return self.content(tokenize(texts, language), lists)

    def candidates(self, spelled: Spelled) -> Candidates:
        lists = spelled.lists
        return Candidates(
            spelled, self.phrases(spelled.texts, lists.language, lists.numbered(spelled.tally.lists))
        )

    def known_terms(self, spelled: Spelled) -> KnownTerms:
        language = spelled.lists.language
        return KnownTerms(PhraseFinder.of(self.phrases(self.settings.known_terms.of(language), language)))

    def rank(self, candidates: Candidates, columns: Columns) -> Ranking:
        """`columns` are for `terms`, with at least `score`. One named `listed` chooses the rows to keep."""
        table = in_order(self.listing(candidates, columns), candidates.lists)
        return Ranking(candidates.lists, tables_of(table, candidates.lists), self.finder(candidates, table))

    def finder(self, candidates: Candidates, table: pa.Table) -> TermFinder:
        """Finds the terms of a listing, in all their forms."""
        phrases = candidates.spelled.finder or PhraseFinder.of(candidates.content)
        return TermFinder(table["term"].combine_chunks(), phrases.only(table["row"].to_numpy()))

    def listing(self, candidates: Candidates, columns: Columns) -> pa.Table:
        """The rows that are listed, in no order, each with its `list` and the `row` of its candidate."""
        settings, spelled, language = self.settings, candidates.spelled, candidates.lists.language
        # Rounded, so that scores that differ only by rounding noise tie, and break the same way everywhere.
        columns["score"] = scores = np.round(columns["score"], 12) + 0.0
        if settings.min_score is not None or "accepted" not in columns:
            columns["accepted"] = scores >= (
                self.cut_off if settings.min_score is None else settings.min_score
            )
        if spelled.other_forms is not None:
            columns["variants"] = spelled.other_forms
        if "kind" not in columns:
            columns["kind"] = take_strings(KINDS, (candidates.lengths > 1).astype(np.int32))
        listed = columns.pop("listed", True) & ~self.user_list("exclude", language).holds(spelled.texts)
        if settings.no_verb_edges:
            listed &= ~candidates.words.has_verb_at_edge
        columns |= {
            "term": spelled.texts,
            "known": self.user_list("known_terms", language).holds(spelled.texts),
        }
        columns |= {
            "words": candidates.lengths,
            "frequency": candidates.frequency,
            "documents": candidates.documents,
        }
        return pa.table(columns | {"list": spelled.tally.lists, "row": np.arange(len(candidates))}).filter(
            listed
        )

    def user_list(self, option: str, language: str) -> UserList:
        if (option, language) not in self._user_lists:  # In document scope it is asked for again and again.
            keys_of = partial(self.term_keys, language=language)
            self._user_lists[option, language] = UserList(
                getattr(self.settings, option).of(language), keys_of
            )
        return self._user_lists[option, language]

    def term_keys(self, terms: Texts, language: str) -> Keys:
        """Equal for terms that this method would list as one."""
        phrases = self.phrases(terms, language)
        return whole_keys(phrases.literal())[0]


def with_abbreviations(ranking: Ranking, marked: Marked) -> Ranking:
    pairs = marked.abbreviations
    rows = rows_of("abbreviations", pairs, ranking.lists, abbreviation=pairs["term"])
    return ranking._replace(tables=ranking.tables | {"abbreviations": rows})


def in_order(listing: pa.Table, lists: Lists) -> pa.Table:
    """The rows of the lists that are wanted, by list and then by rank."""
    order = pc.sort_indices(listing, _ORDER[len(lists) == 1 :]).to_numpy()
    return listing.take(order[lists.is_wanted[listing["list"].to_numpy()[order]]])


def tables_of(ordered: pa.Table, lists: Lists) -> dict[str, pa.Table]:
    numbers = ordered["list"].to_numpy()
    genders = ordered["gender"].combine_chunks() if "gender" in ordered.column_names else None
    derived = columns_of(ordered["term"].combine_chunks(), lists.language, genders)
    sizes = {
        "words": lists.words,
        "threshold": lists.thresholds,
        "terms": np.bincount(numbers, None, len(lists)),
    }
    return {
        "terms": rows_of("terms", ordered, lists, rank=places_in_runs(numbers) + 1, **derived),
        "lists": rows_of(
            "lists", pa.table(sizes | {"list": np.arange(len(lists))}).filter(lists.is_wanted), lists
        ),
    }


def rows_of(name: str, table: pa.Table, lists: Lists, **more: Any) -> pa.Table:
    """As rows of the table of that name, with the language and the document of each row's `list`."""
    return conform(name, table, language=lists.language, document=lists.names.take(table["list"]), **more)
