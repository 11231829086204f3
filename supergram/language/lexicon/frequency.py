"""How common a word is in general language, from wordfreq's dictionaries."""

from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import msgpack
import numpy as np
import pyarrow as pa
from isal import igzip

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings, python_strings
from supergram.arrays.types import Scores
from supergram.language.data import grammar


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


def general_words(language: str) -> dict[str, float]:
    return {word: 10 ** (-band / 100) for band, words in enumerate(_bands(language)) for word in words}


@cache
def _frequencies(language: str) -> tuple[KeyIndex, Scores]:
    """The last frequency is for ABSENT."""
    bands = _bands(language)
    index = KeyIndex(hash_strings(pa.array(list(chain.from_iterable(bands)), pa.string())))
    by_band = [10 ** (-band / 100) for band in range(len(bands))]
    frequencies = np.repeat(by_band, np.array(list(map(len, bands)), np.int64))
    return index, np.append(frequencies[index.firsts], 0.0)


def _bands(language: str) -> list[list[str]]:
    """The words at 0, -1, -2 and so on centibels. Read here, since importing wordfreq takes 0.2 s."""
    package = find_spec("wordfreq")
    assert package
    assert package.origin
    for name in (grammar(language, "frequencies"), f"large_{language}", f"small_{language}"):
        if (path := Path(package.origin).parent / "data" / f"{name}.msgpack.gz").exists():
            _header, *bands = msgpack.unpackb(igzip.decompress(path.read_bytes()))
            return bands
    return []
