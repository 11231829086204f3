"""SRC: salience, relevance and cohesion, weighted, on stemmed 1- to 3-grams."""

from collections.abc import Sequence

import numpy as np

from supergram.arrays.types import Scores
from supergram.counting.passes import Step
from supergram.language.lexicon.inflection import stem
from supergram.methods.candidates import Candidates
from supergram.methods.contrast import COUNT_IN_REFERENCES, pooled
from supergram.methods.measures.src_formulas import cohesion, relevance, salience
from supergram.methods.method import Columns, Method
from supergram.methods.salience import SumSalience

_UNSEEN = 0.5  # The frequency of a term that the reference lacks.


class Src(Method):
    reduce = stem

    @property
    def _weights(self) -> tuple[float, ...]:
        return self.settings.weights or (1 / 3, 1 / 3, 1 / 3)

    @property
    def steps(self) -> Sequence[Step]:
        steps = self.find_candidates(1, 3)
        if self._weights[0]:
            steps.append(SumSalience())
        if self._weights[1] and self.settings.reference:
            steps.append(COUNT_IN_REFERENCES)
        return steps

    def score(self, candidates: Candidates) -> Columns:
        alpha, beta, gamma = self._weights
        scores = gamma * cohesion(candidates.frequency, candidates.lengths, candidates.log_product)
        if alpha:
            scores += alpha * salience(candidates.tally["salience"], candidates.lengths)
        if beta:
            scores += beta * self._relevance(candidates)
        return {"score": scores}

    def _relevance(self, candidates: Candidates) -> Scores:
        if self.settings.reference:
            in_reference = np.maximum(pooled(candidates).frequency, _UNSEEN)
            reference_words = max(candidates.findings.reference_size.words, 1)
            return relevance(candidates.frequency / candidates.total_words, in_reference / reference_words)
        # General-language lists hold only words, so on both sides a phrase is their geometric mean.
        words = candidates.words
        log_general = candidates.sum_over_words(np.log(words.general_frequencies)[words.forms])
        in_corpus = np.exp(candidates.log_product / candidates.lengths) / candidates.total_words
        return relevance(in_corpus, np.exp(log_general / candidates.lengths))
