"""One measure on its own, over the n-grams that CPS² starts from."""

import inspect
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Scores
from supergram.counting.neighbours import FindContextWords, SumContextWeights
from supergram.counting.passes import Findings, Step
from supergram.counting.supergrams import LONGEST_NGRAM
from supergram.methods.candidates import Candidates
from supergram.methods.measures.single_formulas import MEASURES, nc_value
from supergram.methods.method import Columns, Method

_TOP_TERMS = 200


class SingleMeasure(Method):
    @property
    def steps(self) -> Sequence[Step]:
        return self.find_candidates(MEASURES[self.settings.method].shortest, LONGEST_NGRAM)

    def score(self, candidates: Candidates) -> Columns:
        name = self.settings.method
        columns: Columns = {"score": _apply(name, candidates)}
        if pattern := MEASURES[name].pattern:
            columns["listed"] = candidates.words.match(pattern)
        if name in ("pmi", "swf"):
            columns[name] = columns["score"] if name == "pmi" else 1 - columns["score"]
        return columns


class NcValue(Method):
    """C-value, with a bonus for standing beside the words that the top terms stand beside."""

    @property
    def steps(self) -> Sequence[Step]:
        return (
            *self.find_candidates(2, LONGEST_NGRAM),
            self._mark_top_terms,
            FindContextWords(),
            SumContextWeights(),
        )

    def _mark_top_terms(self, findings: Findings) -> Findings:
        table = pa.table({"score": _apply("c-value", self.candidates(findings)), "term": findings.texts})
        is_top = np.zeros(len(table), np.int64)
        is_top[pc.sort_indices(table, [("score", "descending"), ("term", "ascending")])[:_TOP_TERMS]] = 1
        candidates = findings.candidates
        return replace(findings, candidates=replace(candidates, sums=candidates.sums | {"is_top": is_top}))

    def score(self, candidates: Candidates) -> Columns:
        context_factor = candidates.tally["context"] / max(candidates.tally["is_top"].sum(), 1)
        return {"score": nc_value(_apply("c-value", candidates), context_factor)}


def _apply(name: str, candidates: Candidates) -> Scores:
    score = MEASURES[name].score
    return score(*(getattr(candidates, column) for column in inspect.signature(score).parameters))
