"""Joins the candidates that differ only in hyphens and spaces into one entry."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings, utf8_buffers
from supergram.arrays.types import Indices, Keys
from supergram.counting.matches import PhraseFinder
from supergram.counting.passes import Findings
from supergram.counting.tally import Tally
from supergram.counting.windows import FACTOR, Content
from supergram.counting.word_values import per_word
from supergram.lexicon.inflection import singulars
from supergram.tokens.segment import Segment

_BYTE_KEYS = hash_strings(pa.array(map(str, range(256))))


def entry_keys(phrases: Segment) -> Keys:
    """One key for "off-shore farms", "off shore farm" and "offshore farm"."""
    keys, scales = per_word(_letter_keys, phrases.vocabulary, phrases.language).T.copy()
    return _chain(phrases.tokens.forms, phrases.tokens.bounds, keys, scales)[0]


def _letter_keys(words: pa.StringArray, language: str) -> Keys:
    """Each word as a polynomial of its letters, so that where a term is cut into words does not count."""
    data, bounds = utf8_buffers(pc.replace_substring(singulars(words, language), "-", ""))
    return np.column_stack(_chain(data.astype(np.int32), bounds, _BYTE_KEYS, np.full(256, FACTOR)))


@kernel
def _chain(pieces: Indices, bounds: Indices, keys: Keys, scales: Keys) -> tuple[Keys, Keys]:
    """The key and the scale of each run of pieces, from those of each kind of piece."""
    run_keys, run_scales = np.zeros(len(bounds) - 1, np.uint64), np.ones(len(bounds) - 1, np.uint64)
    for run in range(len(run_keys)):
        for piece in pieces[bounds[run] : bounds[run + 1]]:
            run_keys[run] = run_keys[run] * scales[piece] + keys[piece]
            run_scales[run] *= scales[piece]
    return run_keys, run_scales


def join_spellings(findings: Findings, phrases: Content) -> Findings:
    """`phrases` are the candidates so far. From here on they are found by `finder`, and have no text."""
    entries = KeyIndex(entry_keys(phrases.segment))
    finder = PhraseFinder.of(phrases, entries.groups)
    return replace(findings, candidates=Tally(entries.distinct.copy(), {}, {}), finder=finder, texts=None)
