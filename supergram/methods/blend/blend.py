"""The steps of blend."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import python_strings, take_strings
from supergram.arrays.types import Counts, Keys
from supergram.corpus.segment import Segment, View, tokenize
from supergram.counting.company import CountKnownCompany
from supergram.counting.finders import LiteralFinder
from supergram.counting.ngrams import HIGHEST_THRESHOLD
from supergram.counting.occurrences import TermFinder
from supergram.counting.passes import Findings, Step
from supergram.counting.spelling import SpellCandidates
from supergram.counting.supergrams import SHORTEST_CHAIN
from supergram.counting.variants import CountVariants
from supergram.language import data as languages
from supergram.language.tokens.characters import LETTER, kinds_in
from supergram.language.tokens.normal_forms import tidy
from supergram.methods.blend.forms import view_of
from supergram.methods.blend.marked import CountLiterally, GatherMarks
from supergram.methods.blend.nomination import LONGEST, CountPhrases, SievePhrases
from supergram.methods.blend.signals import Signals
from supergram.methods.blend.surroundings import CountContexts
from supergram.methods.blend.term_keys import entry_keys, join_spellings
from supergram.methods.blend.weights import LEAST_LISTED, accepted_by_size, blend, rare_definition_score
from supergram.methods.candidates import Candidates
from supergram.methods.method import KINDS, Columns, Method
from supergram.methods.user_lists import Texts
from supergram.model.schemas import conform

_WORDS_PER_STEP = 100_000


class Blend(Method):
    finds_marks = True

    def view(self, segment: Segment) -> View:
        return view_of(segment.vocabulary, segment.language, self.settings)

    def entry_keys(self, terms: Texts, language: str) -> Keys:
        return entry_keys(tokenize(terms, language)) if len(terms) else np.zeros(0, np.uint64)

    def threshold(self, words: int) -> int:
        """In a small corpus, half of the terms occur once or twice."""
        return min(words // _WORDS_PER_STEP + 1, HIGHEST_THRESHOLD)

    @property
    def steps(self) -> Sequence[Step]:
        promotion = [CountKnownCompany()] if self.settings.known_terms else []
        return (
            (SievePhrases(LONGEST), GatherMarks()),
            CountPhrases(),
            SpellCandidates(),
            *(self.note_known_terms, self._join_spellings, self._note_uncovered_definitions),
            (CountContexts(), CountVariants(keep_case=True), CountLiterally(), *promotion),
            SpellCandidates(keep_case=True),
        )

    def known_forms(self, findings: Findings) -> Texts:
        """With the other spellings that the corpus has for them."""
        assert findings.texts is not None
        found = findings.texts.filter(self.user_list("known_terms", findings.language).holds(findings.texts))
        return [*super().known_forms(findings), *python_strings(found)]

    def _join_spellings(self, findings: Findings) -> Findings:
        findings = findings.keeping(kinds_in(findings.texts)[0] & LETTER > 0)
        return join_spellings(findings, self.phrases(findings.texts, findings.language))

    def _note_uncovered_definitions(self, findings: Findings) -> Findings:
        """A defined term is listed even if it is too rare for a candidate, or has a shape that none has."""
        language, defined = findings.language, python_strings(findings.notes["defined"])
        keys = self.entry_keys(findings.notes["defined"], language)
        # A formula defines "A", and a rule of construction "and". Neither is a term.
        stop_words = set(languages.word_list(language, "stop_words.txt"))
        is_word = np.array([len(term) > 1 and term.lower() not in stop_words for term in defined], bool)
        uncovered = np.flatnonzero(is_word & (findings.candidates.index.find(keys) == ABSENT))
        terms = [" ".join(tidy(defined[row]).split()) for row in uncovered[KeyIndex(keys[uncovered]).firsts]]
        finder = LiteralFinder.of(self.phrases(terms, language)) if terms else None
        notes = {"defined_keys": keys, "literal": finder, "literal_terms": terms}
        return replace(findings, notes=findings.notes | notes)

    def signals(self, candidates: Candidates) -> Signals:
        findings = candidates.findings
        pairs = findings.notes["abbreviations"]
        either_side = pa.concat_arrays([pairs[side].combine_chunks() for side in ("term", "expansion")])
        is_defined, is_abbreviated = (
            KeyIndex(keys).find(candidates.tally.keys) != ABSENT
            for keys in (findings.notes["defined_keys"], self.entry_keys(either_side, findings.language))
        )
        return Signals(candidates, is_defined, is_abbreviated)

    def score(self, candidates: Candidates) -> Columns:
        signals = self.signals(candidates)
        scores, reasons = blend(signals.columns(), len(candidates))
        return {
            "score": scores,
            "reasons": reasons,
            "kind": _kinds(candidates.lengths),
            "accepted": accepted_by_size(scores, candidates.total_words),
            "listed": (scores >= LEAST_LISTED) | signals.is_defined,
            "is_defined": signals.is_defined,
        }

    def listing(self, candidates: Candidates) -> pa.Table:
        table = super().listing(candidates)
        table = table.set_column(
            table.column_names.index("accepted"), "accepted", pc.or_(table["accepted"], table["is_defined"])
        )
        rare = self._uncovered_definitions(candidates.findings)
        return pa.concat_tables([table, rare], promote_options="default") if rare else table

    def _uncovered_definitions(self, findings: Findings) -> pa.Table | None:
        if (counts := findings.notes["literal_counts"]) is None or not len(counts):
            return None
        terms = [findings.notes["literal_terms"][row] for row in counts.keys.tolist()]
        lengths = np.maximum(np.diff(self.phrases(terms, findings.language).bounds), 1).astype(np.int64)
        known, excluded = (
            self.user_list(option, findings.language).holds(terms) for option in ("known_terms", "exclude")
        )
        scores, reasons = rare_definition_score(counts["frequency"])
        table = pa.table(
            {
                "term": terms,
                "words": lengths,
                "frequency": counts["frequency"],
                "documents": counts["documents"],
            }
            | {"kind": _kinds(lengths)}
            | {
                "score": scores.round(12),
                "reasons": reasons,
                "known": known,
                "variants": pa.array([[]] * len(terms), pa.list_(pa.string())),
            }
            | {"accepted": np.ones(len(terms), bool), "row": np.full(len(terms), ABSENT)}
            | {"literal_row": counts.keys.astype(np.int64)}
        )
        return table.filter(~excluded)

    def finder(self, candidates: Candidates, table: pa.Table) -> TermFinder:
        finder = super().finder(candidates, table)
        if "literal_row" not in table.column_names:
            return finder
        rows = table["literal_row"].fill_null(ABSENT).to_numpy()
        return replace(finder, literal=candidates.findings.notes["literal"].only(rows))

    def more_tables(self, findings: Findings, **identity: str | None) -> dict[str, pa.Table]:
        marks = findings.notes["abbreviations"]
        return {"abbreviations": conform("abbreviations", marks, abbreviation=marks["term"], **identity)}


def _kinds(lengths: Counts) -> pa.StringArray:
    return take_strings(KINDS, (lengths > 1).astype(np.int32) + (lengths >= SHORTEST_CHAIN))
