"""The reason `meaning`: whether a candidate means something like the best candidates of its list.

No labels are needed. In each list, a ridge regression learns to predict the log-odds from the embeddings.
What it predicts for a candidate from all the others is a second opinion, which owes nothing to that
candidate's counts.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.arrays.types import Counts, Mask, Scores
from supergram.methods.blend.embedding import load_model

# What one standard deviation of the second opinion adds to the log-odds, if it agreed fully with the first.
WEIGHT = 2.0
_RIDGE = 10  # Times the mean variance of the embeddings' dimensions
_MOST_CANDIDATES = 4000
_LEAST_LOG_ODDS = -4  # Below it, no meaning gets a candidate accepted.
_FEWEST_CANDIDATES = 30
_LONG_WORDS = 4
_LEVELLING_STEPS = 10


def meaning(
    model: str, texts: pa.StringArray, log_odds: Scores, by_list: Sequence[Counts], is_sure: Mask
) -> Scores:
    """What to add to each candidate's log-odds. It takes nothing from a long one, or one that `is_sure`."""
    added = np.zeros(len(log_odds))
    embed, log_odds = load_model(model), log_odds.round(9)
    for rows in by_list:
        # Each list alone and in a fixed order, since an embedding's last digits depend on its batch.
        best, terms = _best(texts, log_odds, rows)
        if len(best) >= _FEWEST_CANDIDATES:
            opinion = WEIGHT * second_opinion(embed(terms).astype(np.float64), log_odds[best])
            opinion = _levelled(opinion, log_odds[best])
            # A long phrase is among the best because it recurs whole, which outweighs what it resembles.
            is_spared = is_sure[best] | np.array([len(term.split()) >= _LONG_WORDS for term in terms])
            added[best] = np.where(is_spared, np.maximum(opinion, 0), opinion)
    return added.round(2)


def _best(texts: pa.StringArray, log_odds: Scores, rows: Counts) -> tuple[Counts, list[str]]:
    rows = rows[log_odds[rows] >= _LEAST_LOG_ODDS]
    if len(rows) > _MOST_CANDIDATES:
        rows = rows[log_odds[rows] >= np.partition(log_odds[rows], -_MOST_CANDIDATES)[-_MOST_CANDIDATES]]
    ranked = sorted(zip((-log_odds[rows]).tolist(), python_strings(texts, rows), rows.tolist(), strict=True))
    del ranked[_MOST_CANDIDATES:]
    return np.array([row for *_, row in ranked], np.int64), [term for _, term, _ in ranked]


def _levelled(added: Scores, log_odds: Scores) -> Scores:
    """Shifted until the scores sum to what they did: a model is to reorder a list, not lengthen it."""

    def total(values: Scores) -> float:
        return (1 / (1 + np.exp(-values))).sum()

    for _ in range(_LEVELLING_STEPS):
        added = added - np.log(total(log_odds + added) / total(log_odds))
    return added


def second_opinion(vectors: Scores, log_odds: Scores) -> Scores:
    """Each row's prediction from the other rows, in standard deviations, times their correlation.

    So a model that makes nothing of a list, as of a language that it does not know, changes little.
    """
    vectors, target = vectors - vectors.mean(axis=0), log_odds - log_odds.mean()
    if np.allclose(vectors, 0) or np.allclose(target, 0):
        return np.zeros(len(target))
    scatter = vectors.T @ vectors
    ridge = _RIDGE * scatter.diagonal().mean() * np.eye(len(scatter))
    solved = np.linalg.solve(scatter + ridge, vectors.T).T
    leverage = (solved * vectors).sum(axis=1)
    predicted = (solved @ (vectors.T @ target) - leverage * target) / (1 - leverage)
    agreement = max(0.0, np.corrcoef(predicted, target)[0, 1])
    return agreement * (predicted - predicted.mean()) / predicted.std()
