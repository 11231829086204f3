"""The steps of blend."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import take_strings
from supergram.arrays.types import Counts, Keys, Mask
from supergram.corpus.segment import Segment, View
from supergram.counting.company import CountKnownCompany, KnownTerms
from supergram.counting.counted import Counted, Spelled
from supergram.counting.finders import LiteralFinder, PhraseFinder, whole_keys
from supergram.counting.lists import Lists, in_lists
from supergram.counting.ngrams import HIGHEST_THRESHOLD
from supergram.counting.spelling import SpellCandidates, SpellVariants
from supergram.counting.steps import Steps
from supergram.counting.supergrams import SHORTEST_CHAIN
from supergram.counting.tally import Tally
from supergram.counting.totals import (
    Totals,
    rows_in_totals,
    totals_of,
    with_earlier_columns,
    with_earlier_variants,
)
from supergram.counting.variants import CountVariants
from supergram.language.tokens.characters import LETTER, kinds_in
from supergram.methods.blend.forms import view_of
from supergram.methods.blend.given import (
    CountLiterally,
    FindKnown,
    Given,
    Sought,
    Uncovered,
    given_terms,
    spellings_of,
)
from supergram.methods.blend.meaning import meaning
from supergram.methods.blend.nomination import CountPhrases, SievePhrases
from supergram.methods.blend.signals import Signals
from supergram.methods.blend.surroundings import CountSurroundings
from supergram.methods.blend.weights import LEAST_LISTED, Weighing, accepted_by_size, score_by_frequency
from supergram.methods.headwords.choice import with_headwords
from supergram.methods.marked import GatherMarks, Marked
from supergram.methods.method import KINDS, Method, Ranking, in_order, tables_of, with_abbreviations
from supergram.methods.term_keys import keys_of_texts, term_keys
from supergram.methods.user_lists import Texts

_WORDS_PER_STEP = 100_000
_LONGEST = 10


class Evidence(NamedTuple):
    """All that blend's passes find."""

    spelled: Spelled
    marked: Marked
    uncovered: Uncovered | None
    uncovered_counts: Tally | None
    totals: Totals


class Blend(Method):
    finds_marks = True

    @classmethod
    def joins_forms(cls) -> bool:
        return True

    def view(self, segment: Segment) -> View:
        return view_of(segment.vocabulary, segment.language, self.settings)

    def term_keys(self, terms: Texts, language: str) -> Keys:
        return keys_of_texts(terms, language)

    def threshold(self, words: int) -> int:
        """In a small corpus, half of the terms occur once or twice."""
        return min(words // _WORDS_PER_STEP + 1, HIGHEST_THRESHOLD)

    def plan(self, steps: Steps) -> Ranking:
        return steps.derive(self._score, self.gather(steps))

    def gather(self, steps: Steps) -> Evidence:
        has_known_terms, earlier = bool(self.settings.known_terms), steps.earlier
        sieve = steps.scan(SievePhrases, steps.lists, _LONGEST, earlier)
        marked = steps.scan(GatherMarks, steps.lists)
        sought = steps.derive(self._sought, steps.lists) if has_known_terms else None
        counted = steps.scan(CountPhrases, steps.lists, sieve, _LONGEST, earlier)
        found = None if sought is None else steps.scan(FindKnown, sought)
        phrases = steps.scan(SpellCandidates, counted)
        known = steps.derive(self.known_terms, phrases) if has_known_terms else None
        given = steps.derive(self._given, steps.lists, marked, found)
        terms = steps.derive(self._join_spellings, phrases, given, earlier)
        uncovered = steps.derive(self._uncovered, terms, given)
        surroundings = steps.scan(CountSurroundings, terms)
        variants = steps.scan(CountVariants, terms, keep_case=True, articles=True)
        uncovered_counts = steps.scan(CountLiterally, uncovered)
        company = [] if known is None else [steps.scan(CountKnownCompany, terms, known)]
        surroundings = steps.derive(with_earlier_columns, terms, surroundings, earlier)
        variants = steps.derive(with_earlier_variants, terms, variants, earlier)
        totals = steps.derive(totals_of, counted, terms, surroundings, variants)
        for added in (surroundings, *company):
            terms = steps.derive(Counted.with_columns, terms, added)
        spelled = steps.scan(SpellVariants, terms, variants, keep_case=True)
        return steps.derive(Evidence, spelled, marked, uncovered, uncovered_counts, totals)

    def known_terms(self, spelled: Spelled) -> KnownTerms:
        """With the other spellings that each list has for them."""
        is_known = self.user_list("known_terms", spelled.lists.language).holds(spelled.texts)
        spellings = PhraseFinder.of(self.candidates(spelled.keeping(is_known)).content)
        return super().known_terms(spelled)._replace(in_each_list=spellings)

    def _sought(self, lists: Lists) -> Sought:
        spellings = spellings_of(self.settings.known_terms.of(lists.language))
        return Sought(spellings, LiteralFinder.of(self.phrases(spellings, lists.language)))

    @staticmethod
    def _given(lists: Lists, marked: Marked, known: Given | None) -> Given:
        return given_terms(marked.defined, known, lists.language)

    def _join_spellings(self, phrases: Spelled, given: Given, earlier: Totals | None) -> Counted:
        """One row, with no counts and no text, for the phrases that differ only in hyphens and spaces."""
        lists, phrases = phrases.lists, phrases.keeping(kinds_in(phrases.texts)[0] & LETTER > 0)
        is_window = whole_keys(self.phrases(given.terms, lists.language))[1]
        texts = pa.concat_arrays([phrases.texts, given.terms.filter(is_window)])
        numbers = lists.numbered(np.concatenate([phrases.tally.lists, given.lists[is_window]]))
        content = self.phrases(texts, lists.language, numbers)
        terms = KeyIndex(in_lists(term_keys(content.segment), numbers))
        tally = Tally(terms.distinct.copy(), {}, {} if numbers is None else {"list": numbers[terms.firsts]})
        joined = Counted(lists, phrases.counts, tally, finder := PhraseFinder.of(content, terms.groups))
        if not earlier:
            return joined
        is_new = rows_in_totals(joined, earlier) == ABSENT
        spellings = self.phrases(texts.filter(is_new[terms.groups]), lists.language)
        return replace(joined, uncounted=finder.narrowed(spellings, is_new))

    def _uncovered(self, terms: Counted, given: Given) -> Uncovered | None:
        language = terms.lists.language
        keys = in_lists(self.term_keys(given.terms, language), given.lists)
        rows = np.flatnonzero(terms.tally.index.find(keys) == ABSENT).astype(np.int32)
        if not len(rows):
            return None
        spellings = self.phrases(given.take(rows).terms, language, terms.lists.numbered(given.lists[rows]))
        distinct = KeyIndex(keys[rows])
        return Uncovered(given.take(rows[distinct.firsts]), LiteralFinder.of(spellings, distinct.groups))

    def _keys_of(self, marks: pa.Table, column: str, lists: Lists) -> Keys:
        return in_lists(
            self.term_keys(marks[column].combine_chunks(), lists.language), marks["list"].to_numpy()
        )

    def signals(self, evidence: Evidence) -> Signals:
        spelled, (defined, abbreviations) = evidence.spelled, evidence.marked

        def is_among(marks: pa.Table, *columns: str) -> Mask:
            keys = np.concatenate([self._keys_of(marks, column, spelled.lists) for column in columns])
            return KeyIndex(keys).find(spelled.tally.keys) != ABSENT

        is_abbreviated = is_among(abbreviations, "term", "expansion")
        return Signals(self.candidates(spelled), is_among(defined, "term"), is_abbreviated)

    def weighed(self, signals: Signals) -> Weighing:
        weighing, candidates = Weighing(signals.classes), signals.candidates
        weighing.add(signals.columns())
        weighing.add(signals.kin.columns(weighing.log_odds))
        if model := self.settings.model:
            texts, is_sure = candidates.spelled.texts, signals.is_defined
            weighing.reasons["meaning"] = meaning(
                model, texts, weighing.log_odds, candidates.by_list, is_sure
            )
        return weighing

    def _score(self, evidence: Evidence) -> Ranking:
        """Whatever its score, a known term is listed, and a defined one is accepted too."""
        signals = self.signals(evidence)
        candidates, lists = signals.candidates, evidence.spelled.lists
        scores, reasons = self.weighed(signals).scores()
        accepted = np.zeros(len(candidates), bool)
        for words, rows in zip(lists.words.tolist(), candidates.by_list, strict=True):
            accepted[rows] = accepted_by_size(scores[rows], words)
        columns = {
            "score": scores,
            "reasons": reasons,
            "kind": _kinds(candidates.lengths),
            "accepted": accepted,
        }
        is_known = self.user_list("known_terms", lists.language).holds(evidence.spelled.texts)
        columns["listed"] = (scores >= LEAST_LISTED) | signals.is_defined | is_known
        columns["is_defined"] = signals.is_defined
        table = with_headwords(self.listing(candidates, columns), evidence.spelled, evidence.marked.defined)
        is_accepted = pc.or_(table["accepted"], table["is_defined"])
        table = table.set_column(table.column_names.index("accepted"), "accepted", is_accepted)
        if rare := self._uncovered_rows(evidence):
            table = pa.concat_tables([table, rare], promote_options="default")
        table = in_order(table, lists)
        finder = self.finder(candidates, table)
        if rare and evidence.uncovered:
            rows = table["uncovered_row"].fill_null(ABSENT).to_numpy()
            finder = replace(finder, literal=evidence.uncovered.finder.only(rows))
        ranking = Ranking(lists, tables_of(table, lists), finder, evidence.totals)
        return with_abbreviations(ranking, evidence.marked)

    def _uncovered_rows(self, evidence: Evidence) -> pa.Table | None:
        uncovered, counts, language = (
            evidence.uncovered,
            evidence.uncovered_counts,
            evidence.spelled.lists.language,
        )
        if not uncovered or not counts:
            return None
        rows = counts.keys.astype(np.int64)
        terms, lists, is_defined = uncovered.given.take(rows.astype(np.int32))
        lengths = np.maximum(np.diff(self.phrases(terms, language).bounds), 1).astype(np.int64)
        known, excluded = (
            self.user_list(option, language).holds(terms) for option in ("known_terms", "exclude")
        )
        scores, reasons = score_by_frequency(counts["frequency"], is_defined)
        columns = {
            "term": terms,
            "words": lengths,
            "frequency": counts["frequency"],
            "documents": counts["documents"],
            "kind": _kinds(lengths),
            "score": scores.round(12),
            "reasons": reasons,
            "known": known,
            "variants": pa.array([[]] * len(terms), pa.list_(pa.string())),
            "accepted": is_defined,
            "list": lists,
            "row": np.full(len(terms), ABSENT),
            "uncovered_row": rows,
        }
        return pa.table(columns).filter(~excluded)


def _kinds(lengths: Counts) -> pa.StringArray:
    return take_strings(KINDS, (lengths > 1).astype(np.int32) + (lengths >= SHORTEST_CHAIN))
