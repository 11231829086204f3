"""Measures that set the corpus against reference corpora, and co-occurrence, which needs none."""

from collections.abc import Iterable

import numpy as np

from supergram.arrays.types import Counts, Scores


def tf_dcf(frequency: Counts, reference_frequencies: Iterable[Counts]) -> Scores:
    """f(t) / ∏ (1 + log(1 + f_g(t))), over the reference corpora g"""
    scores = frequency.astype(np.float64)
    for in_reference in reference_frequencies:
        scores /= 1 + np.log1p(in_reference)
    return scores


def cooccurrence(companions: Counts, sentences: Counts) -> Scores:
    """log2(Σ R(x, i)) / log2 |m(x)|; 0 with no companion or a single sentence"""
    return np.log2(np.maximum(companions, 1)) / np.log2(np.maximum(sentences, 2)) * (sentences > 1)


def promoted(scores: Scores, beside_known: Counts, frequency: Counts) -> Scores:
    """Raised by up to a half, with the share of occurrences that have a known term in their sentence."""
    return scores * (1 + 0.5 * beside_known / frequency)
