"""The single measures that the CPS² thesis compares. Each is a `--method` of its name.

A measure's parameters name the columns of `Candidates` that it needs, and only those are computed.
To add one, write it here.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from supergram.arrays.types import Counts, Indices, Scores
from supergram.methods.measures.cps2_formulas import pointwise_mutual_information, stop_word_fraction

F = TypeVar("F", bound=Callable[..., Scores])


class Measure(NamedTuple):
    score: Callable[..., Scores]
    shortest: int
    pattern: str | None


MEASURES: dict[str, Measure] = {}


def measure(name: str, *, shortest: int = 2, pattern: str | None = None) -> Callable[[F], F]:
    """Candidates have `shortest` to 4 content words, and match the grammar's `pattern` if there is one."""

    def register(score: F) -> F:
        MEASURES[name] = Measure(score, shortest, pattern)
        return score

    return register


@measure("pos", shortest=1, pattern="adjectives_and_nouns")
@measure("frequency", shortest=1)
def raw_frequency(frequency: Counts) -> Scores:
    return frequency.astype(np.float64)


@measure("tf-idf", shortest=1)
def tf_idf(frequency: Counts, documents: Counts, total_documents: Counts) -> Scores:
    """f(t) · log(D / df(t))"""
    return np.log(total_documents / documents) * frequency


@measure("swf")
def content_fraction(lengths: Counts, all_words: Counts) -> Scores:
    """1 − SWF"""
    return 1 - stop_word_fraction(lengths, all_words)


@measure("dice")
def dice(frequency: Counts, lengths: Counts, word_sum: Scores) -> Scores:
    """n · f(t) / Σ f(w)"""
    return lengths * frequency / word_sum


@measure("jaccard")
def jaccard(frequency: Counts, lengths: Counts, word_sum: Scores) -> Scores:
    """f(t) / (Σ f(w) − (n − 1) · f(t))"""
    return frequency / (word_sum - (lengths - 1) * frequency)


@measure("pmi")
def pmi(frequency: Counts, lengths: Counts, log_product: Scores, total_words: Counts) -> Scores:
    return pointwise_mutual_information(frequency, lengths, log_product, total_words)


@measure("pmi2")
def pmi2(frequency: Counts, lengths: Counts, log_product: Scores, total_words: Counts) -> Scores:
    """PMI with f(t)² for f(t)"""
    return pmi(frequency, lengths, log_product, total_words) + np.log(frequency)


@measure("pmi3")
def pmi3(frequency: Counts, lengths: Counts, log_product: Scores, total_words: Counts) -> Scores:
    """PMI with f(t)³ for f(t)"""
    return pmi(frequency, lengths, log_product, total_words) + 2 * np.log(frequency)


@measure("t-score")
def t_score(frequency: Counts, expected: Scores) -> Scores:
    """(f(t) − E) / √f(t), where E = ∏ f(w) / N^(n−1) is the frequency if the words were independent"""
    return (frequency - expected) / np.sqrt(frequency)


@measure("z-score")
def z_score(frequency: Counts, expected: Scores) -> Scores:
    """(f(t) − E) / √E"""
    return (frequency - expected) / np.sqrt(expected)


@measure("chi2-association")
def chi2_association(
    frequency: Counts, splits: tuple[Indices, Counts, Counts], total_words: Counts
) -> Scores:
    """Pearson's χ² between the two sides of the term, where it splits most easily"""
    rows, left, right = splits
    both = frequency[rows]
    weakest = np.full(len(frequency), np.inf)
    neither = np.maximum(total_words[rows] - left - right + both, 0)
    np.minimum.at(weakest, rows, chi_squared(both, left - both, right - both, neither))
    return weakest


@measure("c-value")
def classic_c_value(frequency: Counts, lengths: Counts, nesting: tuple[Indices, Indices]) -> Scores:
    """log2 n · (f(t) − mean f(h)), over all longer candidates h that hold t"""
    nested, hosts = nesting
    host_count = np.bincount(nested, minlength=len(frequency))
    return np.log2(lengths) * (
        frequency - np.bincount(nested, frequency[hosts], len(frequency)) / np.maximum(host_count, 1)
    )


def nc_value(c_value: Scores, context_factor: Scores) -> Scores:
    return 0.8 * c_value + 0.2 * context_factor


def chi_squared(a: Counts, b: Counts, c: Counts, d: Counts) -> Scores:
    """(A+B+C+D)(AD − CB)² / ((A+C)(B+D)(A+B)(C+D)), or 0 where a row or a column is empty."""
    a_, b_, c_, d_ = (cell.astype(np.float64) for cell in (a, b, c, d))
    margins = (a_ + c_) * (b_ + d_) * (a_ + b_) * (c_ + d_)
    return (a_ + b_ + c_ + d_) * (a_ * d_ - c_ * b_) ** 2 / np.maximum(margins, 1)
