"""Ragged rows held as flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from supergram.arrays.types import Counts, Indices, Mask


def bounds_of(lengths: Counts | Indices | Mask) -> Indices:
    """Where each row starts, followed by where the last ends."""
    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def spread(starts: Counts | Indices, lengths: Counts | Indices) -> Indices:
    """Each range `start, start + 1, ...` of the given length, one after another."""
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1], dtype=np.int32)


def places_in_runs(values: Counts | Indices) -> Counts:
    """The place of each value, from 0, in its run of equal neighbours."""
    rows = np.arange(len(values))
    starts_run = np.ones(len(values), bool)
    starts_run[1:] = values[1:] != values[:-1]
    return rows - np.maximum.accumulate(rows * starts_run)


def outermost(firsts: Counts | Indices, lasts: Counts | Indices) -> Counts:
    """The rows of the spans that lie in no other, in the text's order."""
    order = np.lexsort((-lasts, firsts))
    reach = np.maximum.accumulate(np.append(-1, lasts[order]))
    return order[reach[:-1] < lasts[order]]


def highest_in_group(values: NDArray[Any], groups: Counts | Indices, least: int = 0) -> NDArray[Any]:
    """For each row, the highest value in its group, or `least` if that is more."""
    highest = np.full(groups.max(initial=0) + 1, least, values.dtype)
    np.maximum.at(highest, groups, values)
    return highest[groups]
