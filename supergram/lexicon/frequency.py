"""How common a word is in general language, from wordfreq's dictionaries."""

from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings, python_strings
from supergram.arrays.types import Scores


def general_frequencies(words: pa.StringArray, language: str) -> Scores:
    """Each word's share of general-language text, or 0.0 if it is unknown.

    A hyphenated word is rarer than any of its parts: 1/f = 1/f1 + 1/f2 + ..., as in wordfreq.
    """
    index, frequencies = _frequencies(language)
    # wordfreq folds case, so it holds "strasse" and not "straße".
    parts = [word.casefold().split("-") for word in python_strings(words)]
    shares = frequencies[index.find(hash_strings(pa.array(list(chain.from_iterable(parts)), pa.string())))]
    owners = np.repeat(np.arange(len(parts)), np.array(list(map(len, parts)), np.int64))
    with np.errstate(divide="ignore"):
        return 1 / np.bincount(owners, 1 / shares)


@cache
def _frequencies(language: str) -> tuple[KeyIndex, Scores]:
    """The last frequency is for ABSENT."""
    import wordfreq

    # Left to itself, wordfreq would answer for the nearest language that it has.
    bands = wordfreq.get_frequency_list(language) if language in wordfreq.available_languages() else []
    index = KeyIndex(hash_strings(pa.array(list(chain.from_iterable(bands)), pa.string())))
    by_band = [wordfreq.cB_to_freq(-band) for band in range(len(bands))]
    frequencies = np.repeat(by_band, np.array(list(map(len, bands)), np.int64))
    return index, np.append(frequencies[index.firsts], 0.0)
