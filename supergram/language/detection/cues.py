"""What each form says of its language, by being a function word or by its letters."""

import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import hash_strings, python_strings, utf8_buffers
from supergram.arrays.types import Bytes, Indices
from supergram.language import data as languages
from supergram.language.tokens.normal_forms import normalise

# The points that a word gives to each language that it may belong to.
FUNCTION_WORD = 2
HINT = 1  # a function word of one letter, a word with a telling letter, or one in another script
CLEAR_LINE = 3 * FUNCTION_WORD  # the lead over its text's language that a line needs
_UNSPACED_LETTERS = 6  # A run of Chinese or Thai this long is a phrase, not a word.
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")

# A language's column in the table of points. The other supported ones follow, then the unsupported.
ENGLISH = 0

# A cue is what a form says of its language. Forms that say the same share one.
NO_WORD, PLAIN_WORD, _SCRIPT_WORD, _SCRIPT_PHRASE, _FIRST_LETTER = range(5)
_UNUSUAL = -1  # has an apostrophe or goes beyond ASCII, and needs a closer look

_APOSTROPHE, _SMALL_A, _SMALL_Z, _CASE_BIT, _LAST_ASCII = b"'az \x7f"


class Cues(NamedTuple):
    """`points` has a row for each cue and a column for each language. `of_spelling` follows `spellings`."""

    supported: list[str]
    points: Bytes
    of_letter: dict[str, int]
    of_word: dict[str, int]
    spellings: KeyIndex
    of_spelling: Indices


@cache
def all_cues() -> Cues:
    rows = {code: (letters, words) for code, letters, words in languages.table("", "cues.tsv")}
    codes = list(dict.fromkeys([*rows, *languages.supported_languages()]))
    supported = [code for code in codes if code in languages.supported_languages()]
    codes = [*supported, *(code for code in codes if code not in supported), "another script"]
    by_letter: dict[str, list[int]] = defaultdict(lambda: [0] * len(codes))
    by_word: dict[str, list[int]] = defaultdict(lambda: [0] * len(codes))
    for column, code in enumerate(codes):
        letters, words = rows.get(code, ("", "*"))
        for letter in letters:
            by_letter[letter][column] = HINT
        for word in _function_words(code, words, rows):
            by_word[word][column] = FUNCTION_WORD if len(word) > 1 else HINT
    points = [[0] * (len(codes) - 1) + [script] for script in (0, 0, HINT, CLEAR_LINE)]
    rarest_first = sorted(by_letter, key=lambda letter: sum(by_letter[letter]))
    points += [by_letter[letter] for letter in rarest_first]
    distinct = dict.fromkeys(map(tuple, by_word.values()))
    cue_of_row = {row: cue for cue, row in enumerate(distinct, len(points))}
    of_word = {word: cue_of_row[tuple(row)] for word, row in by_word.items()}
    spellings = {spelling: cue for word, cue in of_word.items() for spelling in _spellings(word)}
    return Cues(
        supported,
        np.array([*points, *distinct], np.uint8),
        {letter: cue for cue, letter in enumerate(rarest_first, _FIRST_LETTER)},
        of_word,
        KeyIndex(hash_strings(pa.array(list(spellings), pa.string()))),
        np.array(list(spellings.values()), np.int32),
    )


def _function_words(code: str, listed: str, rows: dict[str, tuple[str, str]]) -> list[str]:
    words: list[str] = []
    for word in listed.split():
        if word == "*":
            words += languages.word_list(code, "stop_words.txt")
        else:
            words += rows[word[1:]][1].split() if word[0] == "=" else [word]
    dropped = {word[1:] for word in words if word[0] == "-"}
    return [word for word in words if word not in dropped and word[0] != "-"]


def _spellings(word: str) -> tuple[str, ...]:
    """In capitals, a short word is more often a label or a code: "Annex A", "DE", "ES"."""
    return (word, word.capitalize(), word.upper())[: len(word)]


def cues_of(written: pa.StringArray) -> Indices:
    cues = all_cues()
    spellings = cues.spellings.find(hash_strings(written))
    found = _look_up(*utf8_buffers(written), spellings, cues.of_spelling)
    unusual = np.flatnonzero(found == _UNUSUAL)
    found[unusual] = list(map(_cue_of_unusual, python_strings(written, unusual)))
    return found


@lru_cache(maxsize=1 << 16)
def _cue_of_unusual(form: str) -> int:
    cues, word = all_cues(), normalise(form)
    if not word[:1].isalpha():
        return NO_WORD
    elided, apostrophe, _ = word.partition("'")
    if cue := cues.of_word.get(word) or cues.of_word.get(elided + apostrophe):
        return cue
    script = unicodedata.name(word[0], "LATIN")
    if script.startswith(_UNSPACED_SCRIPTS):
        return _SCRIPT_PHRASE if len(word) >= _UNSPACED_LETTERS else _SCRIPT_WORD
    is_latin = script.startswith("LATIN")
    if not is_latin and (len(word) < 2 or word[1].isascii()):  # Symbols and units borrow letters: "α", "μg".
        return NO_WORD
    return min(filter(None, map(cues.of_letter.get, word)), default=PLAIN_WORD if is_latin else _SCRIPT_WORD)


@kernel
def _look_up(data: Bytes, bounds: Indices, spellings: Indices, of_spelling: Indices) -> Indices:
    """The cue of each form, or _UNUSUAL. `spellings` says which function word a form is, if any."""
    found = np.empty(len(spellings), np.int32)
    for form in range(len(spellings)):
        unusual = False
        for at in range(bounds[form], bounds[form + 1]):
            unusual |= (data[at] > _LAST_ASCII) | (data[at] == _APOSTROPHE)
        if spellings[form] != ABSENT:
            found[form] = of_spelling[spellings[form]]
        elif unusual:
            found[form] = _UNUSUAL
        else:
            found[form] = PLAIN_WORD if _SMALL_A <= data[bounds[form]] | _CASE_BIT <= _SMALL_Z else NO_WORD
    return found
