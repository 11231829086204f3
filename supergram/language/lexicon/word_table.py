"""Read the lexicons that tools/build_parts_of_speech.py writes.

A row is a word, a tab, seven digits that weigh its parts of speech, and the edit that gives its
singular if that differs: "bodies<TAB>9000000 3y" drops three letters and adds "y".
Rows such as "-tion" hold the weights, and perhaps an edit, for unknown words with that ending.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import (
    hash_affixes,
    hash_strings,
    python_strings,
    substrings,
    take_strings,
    utf8_buffers,
)
from supergram.arrays.types import Bytes, Indices, Mask
from supergram.language.data import grammar

LONGEST_ENDING = 7

_LANGUAGES = Path(__file__).parent.parent / "data"
_SHORTEST_MODIFIER = 3
# Shorter words end too many others by chance.
_SHORTEST_HEAD = 5
_LONGEST_HEAD = 24
_SHORTEST_STEM = 2
_DIGITS = 7
_NOMINAL = [0, 1, 3]  # The weights of a noun, an adjective and a participle


class Lexicon:
    """Each look-up gives the row of each word, or ABSENT."""

    def __init__(self, words: pa.StringArray, entries: pa.StringArray, *, has_compounds: bool) -> None:
        self._index, self._has_compounds = KeyIndex(hash_strings(words)), has_compounds
        self._data, self._bounds = utf8_buffers(entries)
        self._ending_rows = pc.indices_nonzero(pc.starts_with(words, "-")).to_numpy().astype(np.int32)
        self._endings = KeyIndex(hash_strings(pc.ascii_ltrim(take_strings(words, self._ending_rows), "-")))
        self.guesses_lemmas = bool(self.has_edit(self._ending_rows).any())

    def rows(self, words: pa.StringArray) -> Indices:
        return self._index.find(hash_strings(words))

    def heads(self, words: pa.StringArray) -> Indices:
        """A word's own row, or else that of the longest listed last part of a compound."""
        rows = self.rows(words)
        if not self._has_compounds:
            return rows
        owners, found = last_parts(self._index, words, rows, _SHORTEST_HEAD)
        # The last weight is that of a name, and names head no compounds.
        is_head = self.weights(found)[:, -1] < 5
        if self.guesses_lemmas:  # Its endings do better than a verb or a particle that the word ends in.
            is_head &= self.weights(found)[:, _NOMINAL].sum(axis=1) > 3
        rows[owners[is_head]] = found[is_head]  # Of several for one word, the last stays.
        return rows

    def endings(self, words: pa.StringArray) -> Indices:
        """The row of each word's longest listed ending, which may be the empty one."""
        owners, hashes = hash_affixes(words, 1, LONGEST_ENDING, spared=_SHORTEST_STEM, at_end=True)
        found, endings = self._endings.find(hashes), np.zeros(len(words), np.int32)
        endings[owners[found != ABSENT]] = found[found != ABSENT]
        return self._ending_rows[endings]  # Rows are sorted, so "-" is the first.

    def weights(self, rows: Indices) -> Bytes:
        """Seven for each row."""
        return self._data[self._bounds[rows][:, None] + np.arange(_DIGITS)] - ord("0")

    def has_edit(self, rows: Indices) -> Mask:
        return (rows != ABSENT) & (self._bounds[rows + 1] - self._bounds[rows] > _DIGITS)

    def edits(self, rows: Indices) -> list[str]:
        return python_strings(
            substrings(self._data, self._bounds[rows] + _DIGITS + 1, self._bounds[rows + 1])
        )


def last_parts(
    index: KeyIndex, words: pa.StringArray, rows: Indices, shortest: int
) -> tuple[Indices, Indices]:
    """The listed last parts of words whose `rows` are ABSENT, shortest first: their words, and rows."""
    owners, hashes = hash_affixes(words, shortest, _LONGEST_HEAD, spared=_SHORTEST_MODIFIER, at_end=True)
    found = index.find(hashes)
    hits = np.flatnonzero((found != ABSENT) & (rows[owners] == ABSENT))
    return owners[hits], found[hits]


def edited(word: str, edit: str) -> str:
    ending = edit.lstrip("0123456789")
    return word[: len(word) - int(edit.removesuffix(ending))] + ending


@cache
def lexicon_of(language: str) -> Lexicon | None:
    columns = read_words(language, "parts_of_speech.tsv.gz")
    return Lexicon(*columns, has_compounds=bool(grammar(language, "compounds"))) if columns else None


def read_words(language: str, name: str) -> tuple[pa.StringArray, pa.StringArray] | None:
    """The words of one of a language's files, and their entries."""
    path = _LANGUAGES / language / name
    if not language.isalpha() or not path.exists():
        return None
    columns = {"word": pa.string(), "entry": pa.string()}
    table = pyarrow.csv.read_csv(
        str(path),
        pyarrow.csv.ReadOptions(column_names=list(columns), use_threads=False),
        pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
        pyarrow.csv.ConvertOptions(column_types=columns),
    )
    return table["word"].combine_chunks(), table["entry"].combine_chunks()
