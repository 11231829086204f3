"""Salience, relevance and cohesion (Periñán and Mestre)."""

import numpy as np

from supergram.arrays.ranges import highest_in_group
from supergram.arrays.types import Counts, Scores


def inverse_document_frequency(documents: Counts, total_documents: Counts) -> Scores:
    """1 + log2(D / df)"""
    return 1 + np.log2(total_documents / documents)


def salience(summed: Counts, peers: Counts) -> Scores:
    """A term's normalised TF-IDF summed over the documents, over the highest such sum of its peers."""
    return summed / highest_in_group(summed, peers, least=1)


def relevance(in_corpus: Scores, in_reference: Scores) -> Scores:
    """1 − 1 / log2(2 + P_corpus / P_reference)"""
    return 1 - 1 / np.log2(2 + in_corpus / in_reference)


def cohesion(frequency: Counts, lengths: Counts, log_product: Scores) -> Scores:
    """1 − 1 / log2(2 + F · f(t) / geometric mean of f(w)), F = log2 f(t) or 1; 0 for a single word"""
    factor = np.maximum(np.log2(frequency), 1)
    return (1 - 1 / np.log2(2 + factor * frequency / np.exp(log_product / lengths))) * (lengths > 1)
