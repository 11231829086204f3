"""A key that all forms of a term have in common."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from supergram.arrays.kernel import kernel
from supergram.arrays.strings import utf8_buffers
from supergram.arrays.types import Indices, Keys
from supergram.corpus.segment import Segment, tokenize
from supergram.counting.windows import FACTOR
from supergram.counting.word_values import per_word
from supergram.language.lexicon.inflection import singulars

# A term's key is a polynomial of its letters, so where it is cut into words does not count. Nor do hyphens.
_IS_LETTER = np.arange(256) != ord("-")
_BYTE_KEYS = np.frombuffer(hashlib.shake_128().digest(256 * 8), "<u8") * _IS_LETTER
_BYTE_SCALES = np.where(_IS_LETTER, FACTOR, np.uint64(1))


def term_keys(phrases: Segment) -> Keys:
    """One key for "off-shore farms", "off shore farm" and "offshore farm"."""
    return chained(phrases.tokens.forms, phrases.tokens.bounds, *word_keys(singular_words(phrases)))[0]


def keys_of_texts(terms: pa.StringArray | Sequence[str], language: str) -> Keys:
    return term_keys(tokenize(terms, language)) if len(terms) else np.zeros(0, np.uint64)


def word_keys(words: pa.StringArray) -> tuple[Keys, Keys]:
    """The key and the scale of each."""
    data, bounds = utf8_buffers(words)
    return chained(data.astype(np.int32), bounds, _BYTE_KEYS, _BYTE_SCALES)


def singular_words(segment: Segment) -> pa.StringArray:
    return pa.array(per_word(_singulars, segment.vocabulary, segment.language), pa.string())


def _singulars(words: pa.StringArray, language: str) -> NDArray[np.object_]:
    return singulars(words, language).to_numpy(zero_copy_only=False)


@kernel
def chained(pieces: Indices, bounds: Indices, keys: Keys, scales: Keys) -> tuple[Keys, Keys]:
    """The key and the scale of each run of pieces, from those of each kind of piece."""
    run_keys, run_scales = np.zeros(len(bounds) - 1, np.uint64), np.ones(len(bounds) - 1, np.uint64)
    for run in range(len(run_keys)):
        for piece in pieces[bounds[run] : bounds[run + 1]]:
            run_keys[run] = run_keys[run] * scales[piece] + keys[piece]
            run_scales[run] *= scales[piece]
    return run_keys, run_scales
