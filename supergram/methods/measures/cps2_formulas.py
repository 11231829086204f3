"""CPS² and its three parts (Poumay, 2019)."""

import numpy as np

from supergram.arrays.ranges import highest_in_group, places_in_runs
from supergram.arrays.types import Counts, Indices, Scores

_COMMONEST_HOSTS = 20


def stop_word_fraction(content_words: Counts, all_words: Counts) -> Scores:
    """SWF = stop words / all words: the share of a term that carries no meaning."""
    return (all_words - content_words) / all_words


def pointwise_mutual_information(
    frequency: Counts, lengths: Counts, log_product: Scores, words: Counts
) -> Scores:
    """PMI = log(f(t) · N^(n−1) / ∏ f(w)), where `log_product` is Σ log f(w) over the n content words."""
    pmi: Scores = np.log(frequency) + (lengths - 1) * np.log(np.maximum(words, 1)) - log_product
    return pmi.round(12)  # Or rounding noise could put a PMI of exactly 0 on either side of it.


def c_value(frequency: Counts, lengths: Counts, nested: Indices, hosts: Indices) -> Scores:
    """f(t) − mean f(h), pooling the 20 commonest hosts h of each length; f(t) if it has none.

    `nested` and `hosts` are distinct pairs of rows, the first lying inside the second.
    """
    groups = nested.astype(np.int64) * (lengths.max(initial=0) + 1) + lengths[hosts]
    order = np.argsort(groups * (frequency.max(initial=0) + 1) - frequency[hosts])
    commonest = order[places_in_runs(groups[order]) < _COMMONEST_HOSTS]
    total = np.bincount(nested[commonest], frequency[hosts[commonest]], len(frequency))
    count = np.bincount(nested[commonest], minlength=len(frequency))
    return frequency - total / np.maximum(count, 1)


def cps2(c_values: Scores, pmi: Scores, swf: Scores, frequency: Counts, peers: Counts) -> Scores:
    """C-value / max f · PMI / max PMI · (1 − SWF)², each maximum over a term's peers; 0 when PMI ≤ 0"""
    highest_pmi = highest_in_group(pmi, peers)
    relative = c_values / highest_in_group(frequency, peers) * np.maximum(pmi, 0)
    scores = relative / np.where(highest_pmi > 0, highest_pmi, 1) * (1 - swf) ** 2
    return (scores + 0.0).round(12)  # Adding 0 turns -0.0 into 0.0.
