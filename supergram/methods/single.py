"""One measure on its own, over the n-grams that CPS² starts from."""

import inspect

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import places_in_runs
from supergram.arrays.types import Mask, Scores
from supergram.counting.counted import Spelled
from supergram.counting.neighbours import FindContextWords, SumContextWeights
from supergram.counting.steps import Steps
from supergram.counting.supergrams import LONGEST_NGRAM
from supergram.counting.tally import Tally
from supergram.methods.candidates import Candidates
from supergram.methods.measures.single_formulas import MEASURES, nc_value
from supergram.methods.method import Columns, Method, Ranking

_TOP_TERMS = 200


class SingleMeasure(Method):
    def plan(self, steps: Steps) -> Ranking:
        shortest = MEASURES[self.settings.method].shortest
        return steps.derive(self._score, self.find_candidates(steps, shortest, LONGEST_NGRAM))

    def _score(self, spelled: Spelled) -> Ranking:
        name, candidates = self.settings.method, self.candidates(spelled)
        columns: Columns = {"score": _apply(name, candidates)}
        if pattern := MEASURES[name].pattern:
            columns["listed"] = candidates.words.match(pattern)
        if name in ("pmi", "swf"):
            columns[name] = columns["score"] if name == "pmi" else 1 - columns["score"]
        return self.rank(candidates, columns)


class NcValue(Method):
    """C-value, with a bonus for standing beside the words that the top terms stand beside."""

    def plan(self, steps: Steps) -> Ranking:
        spelled = self.find_candidates(steps, 2, LONGEST_NGRAM)
        is_top = steps.derive(self._top_terms, spelled)
        weights = steps.scan(SumContextWeights, spelled, steps.scan(FindContextWords, spelled, is_top))
        return steps.derive(self._score, spelled, is_top, weights)

    def _top_terms(self, spelled: Spelled) -> Mask:
        numbers = spelled.tally.lists
        table = pa.table(
            {"list": numbers, "score": _apply("c-value", self.candidates(spelled)), "term": spelled.texts}
        )
        order = pc.sort_indices(
            table, [("list", "ascending"), ("score", "descending"), ("term", "ascending")]
        ).to_numpy()
        is_top = np.zeros(len(table), bool)
        is_top[order] = places_in_runs(numbers[order]) < _TOP_TERMS
        return is_top

    def _score(self, spelled: Spelled, is_top: Mask, weights: Tally) -> Ranking:
        candidates, tally = self.candidates(spelled), spelled.tally
        top_terms = np.bincount(tally.lists[is_top], minlength=len(spelled.lists))
        context_factor = weights["context"] / np.maximum(tally.per_row(top_terms), 1)
        return self.rank(candidates, {"score": nc_value(_apply("c-value", candidates), context_factor)})


def _apply(name: str, candidates: Candidates) -> Scores:
    score = MEASURES[name].score
    return score(*(getattr(candidates, column) for column in inspect.signature(score).parameters))
