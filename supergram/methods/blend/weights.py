"""A blend score is the logistic function of a weighted sum of signals."""

import math
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from supergram.arrays.types import Counts, Mask, Scores
from supergram.methods.blend.signals import WORD, Signal, log_of_uses
from supergram.model.reasons import REASONS

# What one unit of each signal adds to the log-odds of a word, a phrase, and a long phrase that recurs.
# docs/quality.md says how they were set.
WEIGHTS: dict[tuple[str, str], tuple[float, float, float]] = {
    ("length", "base"): (-3.9, -5.45, -4.35),
    ("length", "words"): (0, -1.1, 0.15),
    ("length", "large corpus"): (0, 0, -0.6),
    ("length", "head first"): (-0.5, -0.3, -0.5),
    ("length", "compounds"): (0, -0.75, 0),
    ("contexts", "poorer side"): (0, 0, 0.4),
    ("contexts", "both sides"): (0.5, 0.55, 0.7),
    ("keyness", "weakest word"): (0, 0.2, 0),
    ("keyness", "family"): (0.45, 0.25, 0.15),
    ("keyness", "compound"): (0.2, 0, 0),
    ("keyness", "common word"): (-0.3, 0, 0),
    ("noun", "head"): (0.5, 0.4, 0),
    ("noun", "before its links"): (0, 0, 1.5),
    ("noun", "after determiner"): (1.1, 0, 1),
    ("noun", "after a pronoun or an auxiliary"): (-0.4, -1.05, -1.5),
    ("noun", "coordinated"): (2.05, 0.2, 0),
    ("noun", "takes an object"): (-1.15, -0.15, -1.5),
    ("noun", "takes a preposition"): (-1.5, -0.3, -1),
    ("noun", "usual modifier"): (0, 0.9, 0),
    ("noun", "usual head"): (0, 1.6, 0.5),
    ("noun", "opens with an adverb"): (-1, -0.5, 0),
    ("noun", "participle"): (-0.6, -0.05, -0.5),
    ("noun", "ends in a verb"): (0, 0, -2),
    ("complete", "before punctuation"): (0.55, 1.1, 0),
    ("complete", "ends a line"): (0.95, 0.95, 0),
    ("complete", "quoted"): (1.75, 3.95, 1),
    ("complete", "stands alone"): (1.4, 0.9, 0.75),
    ("complete", "varied on each side"): (0.5, 0.35, 0),
    ("complete", "in a longer phrase"): (0, -0.45, -1),
    ("complete", "half of a pair"): (0, 0, -4),
    ("complete", "open participle"): (0, -0.8, -3),
    ("complete", "ends other terms"): (0.35, 0, 0),
    ("fixed", "heading or cell"): (0, 0, 0.9),
    ("fixed", "outside longer phrases"): (0, 0.75, 0.6),
    ("fixed", "cohesion"): (0, 0, 0.4),
    ("links", "stop words"): (0, -0.9, -0.6),
    ("links", "first link"): (0, 1.15, 0),
    ("links", "determiners"): (0, -1.1, -1.25),
    ("links", "conjunctions"): (0, 0, -0.25),
    ("links", "two terms"): (0, -3.65, -8),
    ("repeat", "same words"): (0, -0.5, -0.5),
    ("repeat", "a word twice"): (0, -1, -2),
    ("vague", "word"): (-1.85, -0.65, 0),
    ("vague", "loosely attached"): (0, -0.7, -1.25),
    ("name", "acronyms"): (0, 0, -1),
    ("name", "capitals"): (-1.4, -0.3, -0.75),
    ("name", "lexicon"): (-3.95, -3.85, 0),
    ("name", "address"): (-4.35, -2.15, -2),
    ("citation", "before a number"): (-1.15, -2.95, -1),
    ("citation", "structure word"): (-1.5, -1.5, -2),
    ("abbreviated", "either side"): (2.1, 4.35, 1.5),
    ("defined", "term"): (2.5, 2.5, 2.5),
    ("defined", "and used"): (0.75, 0.75, 0.75),
    ("known_company", "share"): (1, 1, 1),
    ("kin", "head"): (0.6, 0.8, 0.5),
    ("kin", "modifier"): (0.35, 0.45, 0.4),
    ("kin", "ending"): (0, 0.55, 0),
}
LEAST_LISTED = 0.003
_LEAST_ACCEPTED = 0.23
_ACCEPTED_PER_ROOT_WORD = 5.5


class Weighing:
    """What each reason adds to each candidate's log-odds."""

    def __init__(self, classes: Counts) -> None:
        self._classes = classes
        self.reasons = {name: np.zeros(len(classes)) for name in REASONS}

    def add(self, signals: Iterable[tuple[tuple[str, str], Signal]]) -> None:
        for key, column in signals:
            self.reasons[key[0]] += np.array(WEIGHTS[key]).take(self._classes) * column

    @property
    def log_odds(self) -> Scores:
        return sum(self.reasons.values(), np.zeros(len(self._classes)))

    def scores(self) -> tuple[Scores, pa.StructArray]:
        """From 0 to 1, and the reasons as they are stored."""
        rounded = [column.round(2).astype(np.float32) + np.float32(0) for column in self.reasons.values()]
        return 1 / (1 + np.exp(-self.log_odds.clip(-30, 30))), pa.StructArray.from_arrays(
            rounded, list(REASONS)
        )


def score_by_frequency(frequency: Counts, is_defined: Mask) -> tuple[Scores, pa.StructArray]:
    """For a defined or known term that has a shape that no candidate has, and so no other evidence."""
    weighing, uses = Weighing(np.full(len(frequency), WORD)), log_of_uses(frequency)
    weighing.add([(("length", "base"), np.ones(len(uses))), (("contexts", "both sides"), uses)])
    weighing.add([(("defined", "term"), is_defined), (("defined", "and used"), is_defined * uses)])
    return weighing.scores()


def accepted_by_size(scores: Scores, words: int) -> Mask:
    """From a fixed score, but no more terms than a text of this size has: they grow with its square root."""
    most = math.ceil(_ACCEPTED_PER_ROOT_WORD * math.sqrt(words))
    by_rank = np.partition(scores, -most)[-most] if most < len(scores) else 0
    return scores.round(12) >= max(_LEAST_ACCEPTED, round(float(by_rank), 12))
