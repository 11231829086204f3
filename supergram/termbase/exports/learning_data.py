"""What the review page learns from, besides the spelling of the terms. `page/learning.js` reads it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Scores
from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.lexicon.parts_of_speech import parts_of_speech

_STEPS_PER_UNIT = 4
_YES = 2  # What a mark that a term has counts for, in units.
_RAREST = 1e-8
_WORD_SIGNALS = 6


def learning_signals(terms: pa.Table) -> list[list[int]]:
    """A column for each signal that tells some terms from others, in quarters that fit a signed byte.

    One unit of any signal is about as telling as one unit of log-odds. Only `blend` gives reasons.
    """
    if not len(terms):
        return []
    texts, lower = terms["term"], pc.utf8_lower(terms["term"])
    is_phrase = _numbers(pc.match_substring(texts, " "))
    counts = (terms["frequency"], terms["documents"], terms["words"])
    marks = (pc.not_equal(texts, lower), pc.utf8_is_upper(texts), pc.match_substring(texts, "-"))
    firsts, lasts = (pc.replace_substring_regex(lower, rest, "") for rest in (" .*", ".* "))
    columns = [
        *(np.log1p(_numbers(count)) for count in counts),
        is_phrase,
        2 * np.log1p(_numbers(pc.utf8_length(texts))),
        *(_YES * _numbers(mark) for mark in marks),
        *map(_numbers, terms["reasons"].flatten()),
        *_of_words(firsts, terms["language"]) * is_phrase,
        *_of_words(lasts, terms["language"]),
    ]
    steps = (np.rint(column * _STEPS_PER_UNIT).clip(-127, 127).astype(np.int8) for column in columns)
    return [column.tolist() for column in steps if (column != column[0]).any()]


def _of_words(words: pa.ChunkedArray, languages: pa.ChunkedArray) -> Scores:
    """How common each word is in general language, and its likely parts of speech, a row for each signal."""
    signals = np.zeros((_WORD_SIGNALS, len(words)))
    for language in pc.unique(languages).to_pylist():
        rows = np.flatnonzero(pc.equal(languages, language).to_numpy())
        own = words.take(rows).combine_chunks().dictionary_encode()
        shares = parts_of_speech(own.dictionary, language)
        parts = (shares.noun, shares.adjective, shares.verb, shares.participle, shares.name)
        per_100_000 = (general_frequencies(own.dictionary, language) + _RAREST) * 1e5
        found = np.array([np.log10(per_100_000), *(_YES * share for share in parts)])
        signals[:, rows] = found[:, own.indices.to_numpy()]
    return signals


def _numbers(column: pa.ChunkedArray) -> Scores:
    return pc.fill_null(column.cast(pa.float64()), 0).to_numpy()
