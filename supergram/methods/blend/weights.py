"""A blend score is the logistic function of a weighted sum of signals."""

import math
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from supergram.arrays.types import Counts, Mask, Scores
from supergram.methods.blend.signals import Signal
from supergram.model.reasons import REASONS

# What one unit of each signal adds to the log-odds. docs/quality.md says how they were set.
WEIGHTS = {
    ("length", "word"): -4.5,
    ("length", "phrase"): -3.5,
    ("length", "long"): -0.5,
    ("contexts", "word"): 0.5,
    ("contexts", "phrase"): 0.75,
    ("keyness", "weakest word"): 0.25,
    ("keyness", "family"): 0.4,
    ("keyness", "compound"): 0.25,
    ("noun", "head"): 0.75,
    ("noun", "after determiner"): 0.5,
    ("noun", "takes an object"): -2.0,
    ("noun", "takes a preposition"): -1.0,
    ("noun", "opens with an adverb"): -1.0,
    ("complete", "before punctuation"): 1.0,
    ("complete", "long and recurring"): 0.5,
    ("complete", "stands alone"): 1.0,
    ("complete", "varied on each side"): 0.5,
    ("links", "stop words"): -1.0,
    ("links", "conjunction"): -2.5,
    ("repeat", "same words"): -0.75,
    ("vague", "word"): -1.5,
    ("name", "capitals"): -1.25,
    ("name", "lexicon"): -1.75,
    ("citation", "before a number"): -3.0,
    ("citation", "structure word"): -1.5,
    ("abbreviated", "either side"): 1.75,
    ("defined", "term"): 2.5,
    ("known_company", "share"): 1.0,
}
LEAST_LISTED = 0.003
_LEAST_ACCEPTED = 0.2
_ACCEPTED_PER_ROOT_WORD = 5.5


def blend(signals: Iterable[tuple[tuple[str, str], Signal]], rows: int) -> tuple[Scores, pa.StructArray]:
    """Scores from 0 to 1, and what each reason added to their log-odds."""
    reasons = {name: np.zeros(rows) for name in REASONS}
    for key, column in signals:
        reasons[key[0]] += WEIGHTS[key] * column
    log_odds = np.clip(sum(reasons.values(), np.zeros(rows)), -30, 30)
    rounded = [column.round(2).astype(np.float32) + np.float32(0) for column in reasons.values()]
    return 1 / (1 + np.exp(-log_odds)), pa.StructArray.from_arrays(rounded, list(reasons))


def rare_definition_score(frequency: Counts) -> tuple[Scores, pa.StructArray]:
    """For a defined term that is no candidate, and so has no other evidence than its frequency."""
    ones = np.ones(len(frequency))
    signals = {("length", "phrase"): ones, ("defined", "term"): ones}
    return blend((signals | {("contexts", "word"): np.log(np.minimum(frequency, 64))}).items(), len(ones))


def accepted_by_size(scores: Scores, words: int) -> Mask:
    """From a fixed score, but no more terms than a text of this size has: they grow with its square root."""
    most = math.ceil(_ACCEPTED_PER_ROOT_WORD * math.sqrt(words))
    by_rank = np.partition(scores, -most)[-most] if most < len(scores) else 0
    return scores.round(12) >= max(_LEAST_ACCEPTED, round(float(by_rank), 12))
