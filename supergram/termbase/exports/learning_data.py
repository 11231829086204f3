"""What the review page learns from, besides the spelling of the terms. `page/learning.js` reads it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Scores

_STEPS_PER_UNIT = 8


def learning_signals(terms: pa.Table) -> list[list[int]]:
    """A column for each signal that tells some terms from others, in eighths that fit a signed byte.

    One unit of any signal is about as telling as one unit of log-odds.
    """
    frequency, documents, words = (_numbers(terms[name]) for name in ("frequency", "documents", "words"))
    columns = [np.log1p(frequency), np.log1p(documents), np.log1p(words), (words == 1).astype(float)]
    columns += map(_numbers, terms["reasons"].flatten())
    columns += _shapes(terms["term"])
    steps = (np.rint(column * _STEPS_PER_UNIT).clip(-127, 127).astype(np.int8) for column in columns)
    return [column.tolist() for column in steps if (column != column[:1]).any()]


def _shapes(texts: pa.ChunkedArray) -> list[Scores]:
    has_capital = pc.not_equal(texts, pc.utf8_lower(texts))
    marks = (has_capital, pc.utf8_is_upper(texts), pc.match_substring(texts, "-"))
    return [2 * np.log1p(_numbers(pc.utf8_length(texts))), *(2 * _numbers(mark) for mark in marks)]


def _numbers(column: pa.ChunkedArray) -> Scores:
    return pc.fill_null(column.cast(pa.float64()), 0).to_numpy()
