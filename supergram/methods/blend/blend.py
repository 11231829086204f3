"""The steps of blend."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import python_strings, take_strings
from supergram.arrays.types import Counts, Keys, Mask
from supergram.corpus.segment import Segment, View, tokenize
from supergram.counting.company import CountKnownCompany, KnownTerms
from supergram.counting.counted import Counted, Spelled
from supergram.counting.finders import LiteralFinder, PhraseFinder
from supergram.counting.lists import Lists, in_lists
from supergram.counting.ngrams import HIGHEST_THRESHOLD
from supergram.counting.spelling import SpellCandidates, SpellVariants
from supergram.counting.steps import Steps
from supergram.counting.supergrams import SHORTEST_CHAIN
from supergram.counting.tally import Tally
from supergram.counting.variants import CountVariants
from supergram.language import data as languages
from supergram.language.tokens.characters import LETTER, kinds_in
from supergram.language.tokens.normal_forms import tidy
from supergram.methods.blend.forms import view_of
from supergram.methods.blend.marked import CountLiterally, GatherMarks, Marked, Uncovered
from supergram.methods.blend.nomination import LONGEST, CountPhrases, SievePhrases
from supergram.methods.blend.signals import Signals
from supergram.methods.blend.surroundings import CountSurroundings
from supergram.methods.blend.weights import LEAST_LISTED, accepted_by_size, blend, rare_definition_score
from supergram.methods.candidates import Candidates
from supergram.methods.headwords.choice import with_headwords
from supergram.methods.method import KINDS, Method, Ranking, in_order, rows_of, tables_of
from supergram.methods.term_keys import term_keys
from supergram.methods.user_lists import Texts

_WORDS_PER_STEP = 100_000


class Evidence(NamedTuple):
    """All that blend's passes find."""

    spelled: Spelled
    marked: Marked
    uncovered: Uncovered | None
    uncovered_counts: Tally | None


class Blend(Method):
    finds_marks = True

    @classmethod
    def joins_forms(cls) -> bool:
        return True

    def view(self, segment: Segment) -> View:
        return view_of(segment.vocabulary, segment.language, self.settings)

    def term_keys(self, terms: Texts, language: str) -> Keys:
        return term_keys(tokenize(terms, language)) if len(terms) else np.zeros(0, np.uint64)

    def threshold(self, words: int) -> int:
        """In a small corpus, half of the terms occur once or twice."""
        return min(words // _WORDS_PER_STEP + 1, HIGHEST_THRESHOLD)

    def plan(self, steps: Steps) -> Ranking:
        return steps.derive(self._score, self.gather(steps))

    def gather(self, steps: Steps) -> Evidence:
        sieve = steps.scan(SievePhrases, steps.lists, LONGEST)
        marked = steps.scan(GatherMarks, steps.lists)
        phrases = steps.scan(SpellCandidates, steps.scan(CountPhrases, steps.lists, sieve))
        known = steps.derive(self.known_terms, phrases) if self.settings.known_terms else None
        terms = steps.derive(self._join_spellings, phrases)
        uncovered = steps.derive(self._uncovered, terms, marked)
        columns = [steps.scan(CountSurroundings, terms)]
        variants = steps.scan(CountVariants, terms, keep_case=True, articles=True)
        uncovered_counts = steps.scan(CountLiterally, uncovered)
        if known is not None:
            columns.append(steps.scan(CountKnownCompany, terms, known))
        for added in columns:
            terms = steps.derive(Counted.with_columns, terms, added)
        spelled = steps.scan(SpellVariants, terms, variants, keep_case=True)
        return steps.derive(Evidence, spelled, marked, uncovered, uncovered_counts)

    def known_terms(self, spelled: Spelled) -> KnownTerms:
        """With the other spellings that each list has for them."""
        is_known = self.user_list("known_terms", spelled.lists.language).holds(spelled.texts)
        spellings = PhraseFinder.of(self.candidates(spelled.keeping(is_known)).content)
        return super().known_terms(spelled)._replace(in_each_list=spellings)

    def _join_spellings(self, phrases: Spelled) -> Counted:
        return _joined(self.candidates(phrases.keeping(kinds_in(phrases.texts)[0] & LETTER > 0)))

    def _uncovered(self, terms: Counted, marked: Marked) -> Uncovered | None:
        language, defined = terms.lists.language, python_strings(marked.defined["term"].combine_chunks())
        keys = self._keys_of(marked.defined, "term", terms.lists)
        # A formula defines "A", and a rule of construction "and". Neither is a term.
        stop_words = set(languages.word_list(language, "stop_words.txt"))
        is_word = np.array([len(term) > 1 and term.lower() not in stop_words for term in defined], bool)
        rows = np.flatnonzero(is_word & (terms.tally.index.find(keys) == ABSENT))
        if not len(rows := rows[KeyIndex(keys[rows]).firsts]):
            return None
        texts, lists = (
            [" ".join(tidy(defined[row]).split()) for row in rows],
            marked.defined["list"].to_numpy()[rows],
        )
        return Uncovered(
            texts, lists, LiteralFinder.of(self.phrases(texts, language, terms.lists.numbered(lists)))
        )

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

    def _score(self, evidence: Evidence) -> Ranking:
        """A defined term is listed and accepted, whatever its score."""
        signals = self.signals(evidence)
        candidates, lists = signals.candidates, evidence.spelled.lists
        scores, reasons = blend(signals.columns(), len(candidates))
        accepted = np.zeros(len(candidates), bool)
        for words, rows in zip(lists.words.tolist(), candidates.by_list, strict=True):
            accepted[rows] = accepted_by_size(scores[rows], words)
        columns = {
            "score": scores,
            "reasons": reasons,
            "kind": _kinds(candidates.lengths),
            "accepted": accepted,
        }
        columns |= {"listed": (scores >= LEAST_LISTED) | signals.is_defined, "is_defined": signals.is_defined}
        table = with_headwords(self.listing(candidates, columns), evidence.spelled, evidence.marked.defined)
        is_accepted = pc.or_(table["accepted"], table["is_defined"])
        table = table.set_column(table.column_names.index("accepted"), "accepted", is_accepted)
        if rare := self._uncovered_rows(evidence):
            table = pa.concat_tables([table, rare], promote_options="default")
        table = in_order(table, lists)
        if (finder := self.finder(candidates, table)) and rare and evidence.uncovered:
            rows = table["uncovered_row"].fill_null(ABSENT).to_numpy()
            finder = replace(finder, literal=evidence.uncovered.finder.only(rows))
        pairs = evidence.marked.abbreviations
        abbreviations = rows_of("abbreviations", pairs, lists, abbreviation=pairs["term"])
        return Ranking(lists, tables_of(table, lists) | {"abbreviations": abbreviations}, finder)

    def _uncovered_rows(self, evidence: Evidence) -> pa.Table | None:
        uncovered, counts, language = (
            evidence.uncovered,
            evidence.uncovered_counts,
            evidence.spelled.lists.language,
        )
        if not uncovered or not counts:
            return None
        rows = counts.keys.astype(np.int64)
        terms = [uncovered.terms[row] for row in rows.tolist()]
        lengths = np.maximum(np.diff(self.phrases(terms, language).bounds), 1).astype(np.int64)
        known, excluded = (
            self.user_list(option, language).holds(terms) for option in ("known_terms", "exclude")
        )
        scores, reasons = rare_definition_score(counts["frequency"])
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
            "accepted": np.ones(len(terms), bool),
            "list": uncovered.lists[rows],
            "row": np.full(len(terms), ABSENT),
            "uncovered_row": rows,
        }
        return pa.table(columns).filter(~excluded)


def _joined(phrases: Candidates) -> Counted:
    """One row, with no counts and no text, for the phrases that differ only in hyphens and spaces."""
    spelled, content = phrases.spelled, phrases.content
    terms = KeyIndex(in_lists(term_keys(content.segment), content.lists))
    samples = {} if content.lists is None else {"list": content.lists.take(terms.firsts)}
    tally = Tally(terms.distinct.copy(), {}, samples)
    return Counted(spelled.lists, spelled.counts, tally, PhraseFinder.of(content, terms.groups))


def _kinds(lengths: Counts) -> pa.StringArray:
    return take_strings(KINDS, (lengths > 1).astype(np.int32) + (lengths >= SHORTEST_CHAIN))
