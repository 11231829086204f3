"""The gender and the plural of nouns, from the lists that tools/build_nouns.py writes, or else by ending.

A row is a singular, a tab, a letter for its gender, and the edit that gives its plural if that is known:
"haus<TAB>n3äuser". The letter is "p" for a noun with no singular, and "-" for one with several genders.
"""

from functools import cache

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import after_last_hyphen, hash_strings, python_strings
from supergram.arrays.types import Indices
from supergram.language.data import grammar
from supergram.language.lexicon.ending_rules import rules
from supergram.language.lexicon.word_table import edited, last_parts, read_words

GENDERS = ("masculine", "feminine", "neuter", "common")
# Beside the places in GENDERS.
NO_SINGULAR, UNKNOWN = len(GENDERS), len(GENDERS) + 1
_LETTERS = "mfncp-"
_SHORTEST_HEAD = 4


def listed_genders(singulars: pa.StringArray, language: str) -> Indices:
    """What the list says of each, or ABSENT if it lacks the word."""
    entries = _entries(singulars, language)
    return np.array([_LETTERS.index(entry[0]) if entry else ABSENT for entry in entries], np.int32)


def genders_by_ending(singulars: pa.StringArray, language: str) -> Indices:
    endings = rules(language, "gender")
    return np.array(
        [
            next((GENDERS.index(rule.label) for rule in endings if rule.apply(word) is not None), UNKNOWN)
            for word in python_strings(singulars)
        ],
        np.int32,
    )


def plurals(singulars: pa.StringArray, language: str) -> list[str | None]:
    pairs = zip(python_strings(singulars), _entries(singulars, language), strict=True)
    return [edited(word, entry[1:]) if entry[1:] else None for word, entry in pairs]


def _entries(words: pa.StringArray, language: str) -> list[str]:
    """Each word's own, or else that of the last part of a compound, or else nothing."""
    if not (listed := _nouns(language)):
        return [""] * len(words)
    index, entries = listed
    lasts = after_last_hyphen(words)
    rows = index.find(hash_strings(lasts))
    if grammar(language, "compounds"):
        owners, found = last_parts(index, lasts, rows, _SHORTEST_HEAD)
        rows[owners] = found
    return python_strings(entries, np.where(rows == ABSENT, len(index), rows))


@cache
def _nouns(language: str) -> tuple[KeyIndex, pa.StringArray] | None:
    """The last entry is for ABSENT."""
    if not (columns := read_words(language, "nouns.tsv.gz")):
        return None
    return KeyIndex(hash_strings(columns[0])), pa.concat_arrays([columns[1], pa.array([""])])
