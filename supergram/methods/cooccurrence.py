"""Co-occurrence (Nazar and Lindemann): noun phrases that keep the same company from sentence to sentence."""

import math

from supergram.counting.company import CountCompanions, CountKnownCompany, OwnWords
from supergram.counting.counted import Spelled
from supergram.counting.steps import Steps
from supergram.counting.supergrams import LONGEST_NGRAM
from supergram.counting.tally import Tally
from supergram.language.lexicon.inflection import lemma
from supergram.methods.measures.contrast_formulas import cooccurrence, promoted
from supergram.methods.method import Method, Ranking


class Cooccurrence(Method):
    """The threshold is also the least number of sentences."""

    reduce = lemma
    cut_off = 1.1

    def threshold(self, words: int) -> int:
        """The formula favours the rarest candidates, so it needs more sentences in a larger corpus."""
        return max(3, math.isqrt(words) // 40)

    def plan(self, steps: Steps) -> Ranking:
        phrases = steps.derive(self._noun_phrases, self.find_candidates(steps, 1, LONGEST_NGRAM))
        known = steps.derive(self.known_terms, phrases) if self.settings.known_terms else None
        company = steps.scan(CountCompanions, phrases, steps.derive(self._own_words, phrases))
        known_company = None if known is None else steps.scan(CountKnownCompany, phrases, known)
        return steps.derive(self._score, phrases, company, known_company)

    def _noun_phrases(self, spelled: Spelled) -> Spelled:
        return spelled.keeping(self.candidates(spelled).words.match("noun_phrase"))

    def _own_words(self, phrases: Spelled) -> OwnWords:
        content = self.candidates(phrases).content
        return OwnWords(content.keys, content.bounds)

    def _score(self, phrases: Spelled, company: Tally, known_company: Tally | None) -> Ranking:
        candidates, scores = (
            self.candidates(phrases),
            cooccurrence(company["companions"], company["sentences"]),
        )
        if known_company is not None:
            scores = promoted(scores, known_company["beside_known"], candidates.frequency)
        return self.rank(
            candidates, {"score": scores, "listed": company["sentences"] >= candidates.threshold}
        )
