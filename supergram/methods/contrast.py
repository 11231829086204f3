"""Chi-squared and TF-DCF: lemmatised 1- to 3-grams, against reference corpora."""

import numpy as np

from supergram.counting.counted import Spelled
from supergram.counting.spread import CountInCorpus, CountInReferences, Spread
from supergram.counting.steps import Steps
from supergram.language.lexicon.inflection import lemma
from supergram.methods.measures.contrast_formulas import tf_dcf
from supergram.methods.measures.single_formulas import chi_squared
from supergram.methods.method import Method, Ranking


class TfDcf(Method):
    reduce = lemma
    cut_off = 5.5

    def plan(self, steps: Steps) -> Ranking:
        spelled = self.find_candidates(steps, 1, 3)
        return steps.derive(self._score, spelled, steps.scan(CountInReferences, spelled))

    def _score(self, spelled: Spelled, references: list[Spread]) -> Ranking:
        scores = tf_dcf(spelled.tally["frequency"], (spread.frequency for spread in references))
        return self.rank(self.candidates(spelled), {"score": scores})


class ChiSquared(Method):
    reduce = lemma
    cut_off = 6.6

    def plan(self, steps: Steps) -> Ranking:
        spelled = self.find_candidates(steps, 1, 3)
        corpus, references = steps.scan(CountInCorpus, spelled), steps.scan(CountInReferences, spelled)
        return steps.derive(self._score, spelled, corpus, references)

    def _score(self, spelled: Spelled, corpus: list[Spread], references: list[Spread]) -> Ranking:
        own, other = (pooled(spreads, len(spelled.tally)) for spreads in (corpus, references))
        a, c = own.documents, other.documents
        b, d = own.all_documents - a, other.all_documents - c
        # The test is symmetric, so it would also reward what is typical of the reference.
        is_typical = a * np.maximum(other.all_documents, 1) > c * own.all_documents
        return self.rank(self.candidates(spelled), {"score": chi_squared(a, b, c, d), "listed": is_typical})


def pooled(spreads: list[Spread], candidates: int) -> Spread:
    """Several corpora as one."""
    nothing = np.zeros(candidates, np.int64)
    return Spread(
        sum((spread.frequency for spread in spreads), nothing),
        sum((spread.documents for spread in spreads), nothing),
        sum((spread.all_documents for spread in spreads), nothing),
    )
