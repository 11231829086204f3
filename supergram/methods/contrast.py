"""Chi-squared and TF-DCF: lemmatised 1- to 3-grams, against reference corpora."""

from collections.abc import Sequence

import numpy as np

from supergram.counting.passes import Step
from supergram.counting.spread import CountInCorpora, Spread
from supergram.language.lexicon.inflection import lemma
from supergram.methods.candidates import Candidates
from supergram.methods.measures.contrast_formulas import tf_dcf
from supergram.methods.measures.single_formulas import chi_squared
from supergram.methods.method import Columns, Method

COUNT_IN_REFERENCES = CountInCorpora("references", reads_reference=True)


class TfDcf(Method):
    reduce = lemma
    cut_off = 5.5

    @property
    def steps(self) -> Sequence[Step]:
        return *self.find_candidates(1, 3), COUNT_IN_REFERENCES

    def score(self, candidates: Candidates) -> Columns:
        references = candidates.findings.notes["references"]
        return {"score": tf_dcf(candidates.frequency, (spread.frequency for spread in references))}


class ChiSquared(Method):
    reduce = lemma
    cut_off = 6.6

    @property
    def steps(self) -> Sequence[Step]:
        return *self.find_candidates(1, 3), CountInCorpora("corpus"), COUNT_IN_REFERENCES

    def score(self, candidates: Candidates) -> Columns:
        (own,) = candidates.findings.notes["corpus"]
        other = pooled(candidates)
        a, c = own.documents, other.documents
        b, d = own.all_documents - a, other.all_documents - c
        # The test is symmetric, so it would also reward what is typical of the reference.
        is_typical = a * max(other.all_documents, 1) > c * own.all_documents
        return {"score": chi_squared(a, b, c, d), "listed": is_typical}


def pooled(candidates: Candidates) -> Spread:
    """All references as one."""
    references: list[Spread] = candidates.findings.notes["references"]
    nothing = np.zeros(len(candidates), np.int64)
    return Spread(
        sum((spread.frequency for spread in references), nothing),
        sum((spread.documents for spread in references), nothing),
        sum(spread.all_documents for spread in references),
    )
