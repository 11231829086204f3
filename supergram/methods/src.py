"""SRC: salience, relevance and cohesion, weighted, on stemmed 1- to 3-grams."""

import numpy as np

from supergram.arrays.types import Scores
from supergram.counting.counted import Spelled
from supergram.counting.spread import CountInReferences, Spread
from supergram.counting.steps import Steps
from supergram.counting.tally import Tally
from supergram.language.lexicon.inflection import stem
from supergram.methods.candidates import Candidates
from supergram.methods.contrast import pooled
from supergram.methods.measures.src_formulas import cohesion, relevance, salience
from supergram.methods.method import Method, Ranking
from supergram.methods.salience import SumSalience

_UNSEEN = 0.5  # The frequency of a term that the reference lacks.


class Src(Method):
    reduce = stem

    @property
    def _weights(self) -> tuple[float, ...]:
        return self.settings.weights or (1 / 3, 1 / 3, 1 / 3)

    def plan(self, steps: Steps) -> Ranking:
        spelled, (alpha, beta, _) = self.find_candidates(steps, 1, 3), self._weights
        summed = steps.scan(SumSalience, spelled) if alpha else None
        references = steps.scan(CountInReferences, spelled) if beta and self.settings.reference else None
        return steps.derive(self._score, spelled, summed, references)

    def _score(self, spelled: Spelled, summed: Tally | None, references: list[Spread] | None) -> Ranking:
        candidates, (alpha, beta, gamma) = self.candidates(spelled), self._weights
        scores = gamma * cohesion(candidates.frequency, candidates.lengths, candidates.log_product)
        if summed is not None:
            scores += alpha * salience(summed["salience"], candidates.peers)
        if beta:
            scores += beta * self._relevance(candidates, references)
        return self.rank(candidates, {"score": scores})

    def _relevance(self, candidates: Candidates, references: list[Spread] | None) -> Scores:
        if references is not None:
            in_reference = np.maximum(pooled(references, len(candidates)).frequency, _UNSEEN)
            reference_words = max(candidates.lists.reference_size.words, 1)
            return relevance(candidates.frequency / candidates.total_words, in_reference / reference_words)
        # General-language lists hold only words, so on both sides a phrase is their geometric mean.
        words = candidates.words
        log_general = candidates.sum_over_words(np.log(words.general_frequencies)[words.forms])
        in_corpus = np.exp(candidates.log_product / candidates.lengths) / candidates.total_words
        return relevance(in_corpus, np.exp(log_general / candidates.lengths))
