"""Co-occurrence (Nazar and Lindemann): noun phrases that keep the same company from sentence to sentence."""

import math
from collections.abc import Sequence
from dataclasses import replace

from supergram.counting.company import CountCompanions, CountKnownCompany
from supergram.counting.passes import Findings, Step
from supergram.counting.supergrams import LONGEST_NGRAM
from supergram.language.lexicon.inflection import lemma
from supergram.methods.candidates import Candidates
from supergram.methods.measures.contrast_formulas import cooccurrence, promoted
from supergram.methods.method import Columns, Method


class Cooccurrence(Method):
    """The threshold is also the least number of sentences."""

    reduce = lemma
    cut_off = 1.1

    def threshold(self, words: int) -> int:
        """The formula favours the rarest candidates, so it needs more sentences in a larger corpus."""
        return max(3, math.isqrt(words) // 40)

    @property
    def steps(self) -> Sequence[Step]:
        promotion: list[Step] = (
            [self.note_known_terms, CountKnownCompany()] if self.settings.known_terms else []
        )
        return *self.find_candidates(1, LONGEST_NGRAM), self._keep_noun_phrases, CountCompanions(), *promotion

    def _keep_noun_phrases(self, findings: Findings) -> Findings:
        findings = findings.keeping(self.candidates(findings).words.match("noun_phrase"))
        own = self.candidates(findings).content
        return replace(findings, notes=findings.notes | {"own_words": (own.keys, own.bounds)})

    def score(self, candidates: Candidates) -> Columns:
        tally = candidates.tally
        scores = cooccurrence(tally["companions"], tally["sentences"])
        if self.settings.known_terms:
            scores = promoted(scores, tally["beside_known"], candidates.frequency)
        return {"score": scores, "listed": tally["sentences"] >= candidates.findings.threshold}
