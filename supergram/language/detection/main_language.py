"""The main language of each text: from its cues where they are clear, and else from its letters.

A language is its place among the supported ones. The next number stands for all others.
"""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.ranges import bounds_of
from supergram.arrays.strings import python_strings
from supergram.arrays.types import Bytes, Counts, Indices, Mask
from supergram.language.detection.cues import ENGLISH, FUNCTION_WORD, NO_WORD, PLAIN_WORD, all_cues
from supergram.language.detection.letter_model import likeliest
from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.tokens.scanner import Tokens

_PLENTY = 20 * FUNCTION_WORD
_WORDS_PER_POINT = 8  # Thinner evidence than this is a few foreign names in a list.
_SAMPLE_WORDS = 200
_FAMILIAR_FREQUENCY = 1e-7
_FAMILIAR_SHARE = 0.8


def main_languages(
    tokens: Tokens, written: pa.StringArray, cues: Indices, expected: Bytes, judged: Mask
) -> Bytes:
    """`cues` has each form's cue. A text keeps its `expected` language in doubt, or if it is not `judged`."""
    supported, points = all_cues().supported, all_cues().points
    flat_scores, words = _tally(tokens.forms, tokens.bounds, cues, points.ravel(), points.shape[1])
    own, others = np.hsplit(flat_scores.reshape(-1, points.shape[1]), [len(supported)])
    scores = np.column_stack([own, others.max(axis=1)])
    best = scores.argmax(axis=1)
    second, most = np.sort(scores, axis=1)[:, -2:].T
    lead = most - second
    has_lead = lead >= np.where(best == expected, FUNCTION_WORD, 2 * FUNCTION_WORD)
    is_dense = most * _WORDS_PER_POINT >= words
    is_clear = has_lead & (is_dense | (lead >= _PLENTY))
    mains = np.where(is_clear & judged, best, expected).astype(np.uint8)
    of_expected = scores[np.arange(len(scores)), expected]
    # A tie with plenty on each side is a text in two languages, which its lines will tell apart.
    is_mixed = is_dense & (of_expected >= _PLENTY) & (most - of_expected < 2 * FUNCTION_WORD)
    unclear = np.flatnonzero(judged & (words > 0) & ~is_clear & ~is_mixed)
    if len(unclear):
        samples = [_sample(tokens, cues, row) for row in unclear.tolist()]
        sampled = written.take(np.concatenate(samples))
        bounds = bounds_of(np.array(list(map(len, samples))))
        # This spares English headings and stubs the model's time and memory.
        is_english = (expected[unclear] == ENGLISH) & (of_expected[unclear] == most[unclear])
        is_english &= _are_familiar_english(sampled, bounds)
        strings = python_strings(sampled)
        for row, (start, stop), skip in zip(unclear, pairwise(bounds.tolist()), is_english, strict=True):
            if not skip:
                mains[row] = likeliest(strings[start:stop], supported, int(expected[row]))
    return mains


def _sample(tokens: Tokens, cues: Indices, row: int) -> Indices:
    """The forms of a text's words, or of some that are evenly spread."""
    forms = tokens.forms[tokens.bounds[row] : tokens.bounds[row + 1]]
    words = forms[cues[forms] != NO_WORD]
    return words[:: 1 + len(words) // _SAMPLE_WORDS]


def _are_familiar_english(words: pa.StringArray, bounds: Indices) -> Mask:
    is_familiar = general_frequencies(words, "en") >= _FAMILIAR_FREQUENCY
    return np.add.reduceat(is_familiar, bounds[:-1]) >= _FAMILIAR_SHARE * np.diff(bounds)


@kernel
def _tally(
    forms: Indices, bounds: Indices, cues: Indices, points: Bytes, columns: int
) -> tuple[Counts, Counts]:
    """Each text's row of scores, and its words. `points` and the scores are tables with `columns` columns."""
    scores, words = np.zeros((len(bounds) - 1) * columns, np.int64), np.zeros(len(bounds) - 1, np.int64)
    counts = np.zeros(len(points) // columns, np.int64)
    for row in range(len(words)):
        counts.fill(0)
        for form in forms[bounds[row] : bounds[row + 1]]:
            counts[np.uint32(cues[np.uint32(form)])] += 1
        words[row] = bounds[row + 1] - bounds[row] - counts[NO_WORD]
        for cue in range(PLAIN_WORD + 1, len(counts)):
            if counts[cue]:
                for column in range(columns):
                    scores[row * columns + column] += counts[cue] * points[cue * columns + column]
    return scores, words
