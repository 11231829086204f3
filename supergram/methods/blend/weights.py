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
    ("length", "base"): (-4.75, -7.25, -4.8),
    ("length", "words"): (0, -0.9, 0.1),
    ("length", "large corpus"): (0, 0, -0.6),
    ("length", "head first"): (0, 0.3, 0),
    ("length", "compounds"): (0, -0.75, 0),
    ("contexts", "poorer side"): (0, 0, 0.4),
    ("contexts", "both sides"): (0.5, 0.5, 0.7),
    ("keyness", "weakest word"): (0, 0.4, 0),
    ("keyness", "family"): (0.5, 0.4, 0.15),
    ("keyness", "compound"): (0.25, 0, 0),
    ("keyness", "common word"): (-0.35, 0, 0),
    ("noun", "head"): (0.5, 0.45, 0),
    ("noun", "before its links"): (0, 0, 1.5),
    ("noun", "after determiner"): (1.15, 0, 1),
    ("noun", "after a pronoun or an auxiliary"): (-0.25, -1.35, -1.5),
    ("noun", "coordinated"): (2, 0.55, 0),
    ("noun", "takes an object"): (-1, -0.35, -1.5),
    ("noun", "takes a preposition"): (-1.55, -1.1, -1),
    ("noun", "usual modifier"): (0, 1.3, 0),
    ("noun", "usual head"): (0, 2.3, 0.5),
    ("noun", "opens with an adverb"): (-1, -0.5, 0),
    ("noun", "participle"): (-0.6, -0.2, -0.5),
    ("noun", "ends in a verb"): (0, 0, -2),
    ("complete", "before punctuation"): (0.5, 1.4, 0),
    ("complete", "ends a line"): (1.1, 1.65, 0),
    ("complete", "heading or cell"): (0, 0, 0.75),
    ("complete", "quoted"): (2.15, 3.9, 1),
    ("complete", "stands alone"): (1.05, 1.3, 0.75),
    ("complete", "varied on each side"): (0.3, 0.45, 0),
    ("complete", "in a longer phrase"): (0, -0.4, -1),
    ("complete", "half of a pair"): (0, 0.3, -4),
    ("complete", "outside longer phrases"): (0, 0.7, 0.6),
    ("complete", "open participle"): (0, -0.8, -3),
    ("complete", "ends other terms"): (0.3, 0, 0),
    ("complete", "cohesion"): (0, 0, 0.3),
    ("links", "stop words"): (0, -1.15, -0.75),
    ("links", "first link"): (0, 1.65, 0),
    ("links", "determiners"): (0, -1.55, -1),
    ("links", "conjunctions"): (0, 0, -0.25),
    ("links", "two terms"): (0, -2.5, -3.5),
    ("repeat", "same words"): (0, -0.5, -0.5),
    ("vague", "word"): (-2.35, -1.1, 0),
    ("vague", "loosely attached"): (0, -0.65, -1.25),
    ("name", "acronyms"): (0, 0, -1),
    ("name", "capitals"): (-1.5, -0.65, -0.75),
    ("name", "lexicon"): (-5.45, -4.7, 0),
    ("name", "address"): (-4.85, -3.9, -2),
    ("citation", "before a number"): (-1.3, -3.85, -1),
    ("citation", "structure word"): (-1.5, -1.5, -2),
    ("abbreviated", "either side"): (1.9, 4.4, 1.5),
    ("defined", "term"): (2.5, 2.5, 2.5),
    ("defined", "and used"): (0.75, 0.75, 0.75),
    ("known_company", "share"): (1, 1, 1),
}
LEAST_LISTED = 0.003
_LEAST_ACCEPTED = 0.2
_ACCEPTED_PER_ROOT_WORD = 5.5


def blend(
    signals: Iterable[tuple[tuple[str, str], Signal]], classes: Counts
) -> tuple[Scores, pa.StructArray]:
    """Scores from 0 to 1, and what each reason added to their log-odds."""
    reasons = {name: np.zeros(len(classes)) for name in REASONS}
    for key, column in signals:
        reasons[key[0]] += np.array(WEIGHTS[key]).take(classes) * column
    log_odds = np.clip(sum(reasons.values(), np.zeros(len(classes))), -30, 30)
    rounded = [column.round(2).astype(np.float32) + np.float32(0) for column in reasons.values()]
    return 1 / (1 + np.exp(-log_odds)), pa.StructArray.from_arrays(rounded, list(reasons))


def score_by_frequency(frequency: Counts, is_defined: Mask) -> tuple[Scores, pa.StructArray]:
    """For a defined or known term that has a shape that no candidate has, and so no other evidence."""
    signals = {
        ("length", "base"): np.ones(len(frequency)),
        ("contexts", "both sides"): log_of_uses(frequency),
        ("defined", "term"): is_defined,
        ("defined", "and used"): is_defined * log_of_uses(frequency),
    }
    return blend(signals.items(), np.full(len(frequency), WORD))


def accepted_by_size(scores: Scores, words: int) -> Mask:
    """From a fixed score, but no more terms than a text of this size has: they grow with its square root."""
    most = math.ceil(_ACCEPTED_PER_ROOT_WORD * math.sqrt(words))
    by_rank = np.partition(scores, -most)[-most] if most < len(scores) else 0
    return scores.round(12) >= max(_LEAST_ACCEPTED, round(float(by_rank), 12))
