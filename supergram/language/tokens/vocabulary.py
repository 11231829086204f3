"""What is known of each distinct form, decided once and never per occurrence."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.kernel import kernel
from supergram.arrays.strings import hash_strings, python_strings, replace_strings, strings_of, utf8_buffers
from supergram.arrays.types import Bytes, Indices, Keys, Mask
from supergram.language.tokens import characters
from supergram.language.tokens.normal_forms import normalise, tidy

# A form's shape.
SYMBOL = 0
WORD = 1
LETTER = 2  # a word of one letter, or an elided one such as "qu'"
NUMBERED = 3  # a word with a digit in it
NUMBER = 4  # digits and no letter
BRACKETED = 5  # one word in round brackets, such as "(EU)"
LABEL = 6  # a letter, a Roman numeral or anything with a digit, in round brackets

_LABEL = re.compile(r"\((.|m{0,3}(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3}))\)")
# All but the letters that need nothing beyond Arrow's lower case. "İ" and a final "Σ" need more.
_UNUSUAL = "[^\\x00-\\x7fÀ-įı-țΆΈ-ΊΌΎ-ΡΤ-ώЀ-џ]"
_FEW = 200
_OPEN, _APOSTROPHE, _CAPITAL_A, _CAPITAL_Z, _CASE_BIT, _LAST_ASCII = b"('AZ \x7f"
_HAS_LETTER, _HAS_DIGIT = characters.LETTER, characters.DIGIT


class Vocabulary(NamedTuple):
    """One row per form: as written, as compared, the hash of the latter, and its shape."""

    written: pa.StringArray
    words: pa.StringArray
    hashes: Keys
    shapes: Bytes

    def cased(self) -> pa.StringArray:
        """Each word with the capitals that it was written with."""
        lower, _ = _in_lower_case(self.written)
        irregular = np.flatnonzero(hash_strings(lower) != self.hashes)
        pairs = (python_strings(forms, irregular) for forms in (self.written, self.words))
        return replace_strings(self.written, irregular, list(map(_cased, *pairs)))

    def capitalised(self) -> Mask:
        """Which forms start with a capital."""
        data, bounds = utf8_buffers(self.written)
        initials = data.take(bounds[:-1])
        is_capital = (initials >= _CAPITAL_A) & (initials <= _CAPITAL_Z)
        unusual = np.flatnonzero(initials > _LAST_ASCII)
        is_capital[unusual] = [form[0].isupper() for form in python_strings(self.written, unusual)]
        return is_capital


@lru_cache(maxsize=1 << 16)
def _cased(form: str, word: str) -> str:
    return tidy(form) if normalise(form) == word else word


def normalise_all(written: pa.StringArray) -> pa.StringArray:
    lower, beyond_ascii = _in_lower_case(written)
    if len(beyond_ascii) > _FEW:
        is_unusual = pc.match_substring_regex(written, _UNUSUAL).to_numpy(zero_copy_only=False)
        lower, beyond_ascii = pc.utf8_lower(written), np.flatnonzero(is_unusual).astype(np.int32)
    return replace_strings(lower, beyond_ascii, list(map(normalise, python_strings(written, beyond_ascii))))


def _in_lower_case(written: pa.StringArray) -> tuple[pa.StringArray, Indices]:
    """With only A to Z changed, and the rows that hold more than ASCII."""
    data, bounds = utf8_buffers(written)
    lower, beyond_ascii = _lower(data, bounds)
    return strings_of(lower, bounds), beyond_ascii


def describe(written: pa.StringArray, words: pa.StringArray) -> Vocabulary:
    shapes = _shapes(*utf8_buffers(words), characters.kinds_in(words)[0])
    bracketed = np.flatnonzero(shapes == BRACKETED)
    shapes[bracketed] = list(map(_shape_in_brackets, python_strings(words, bracketed)))
    return Vocabulary(written, words, hash_strings(words), shapes)


@lru_cache(maxsize=1 << 16)
def _shape_in_brackets(word: str) -> int:
    return LABEL if _LABEL.fullmatch(word) else BRACKETED


@kernel
def _lower(data: Bytes, bounds: Indices) -> tuple[Bytes, Indices]:
    lower, beyond_ascii = np.empty(len(data), np.uint8), np.empty(len(bounds), np.int32)
    for at in range(len(data)):
        lower[at] = data[at] | _CASE_BIT * ((data[at] >= _CAPITAL_A) & (data[at] <= _CAPITAL_Z))
    count = row = 0
    for at in range(len(data)):
        if data[at] > _LAST_ASCII and at >= bounds[row]:
            while bounds[row] <= at:
                row += 1
            beyond_ascii[count] = row - 1
            count += 1
    return lower, beyond_ascii[:count]


@kernel
def _shapes(data: Bytes, bounds: Indices, kinds: Bytes) -> Bytes:
    """`kinds` are those in each word. Whatever is in brackets and has no digit is BRACKETED for now."""
    shapes = np.empty(len(kinds), np.uint8)
    for row in range(len(kinds)):
        start, stop = bounds[row], bounds[row + 1]
        if not kinds[row] & (_HAS_LETTER | _HAS_DIGIT):
            shapes[row] = SYMBOL
        elif data[start] == _OPEN:
            shapes[row] = LABEL if kinds[row] & _HAS_DIGIT else BRACKETED
        elif kinds[row] & _HAS_DIGIT:
            shapes[row] = NUMBERED if kinds[row] & _HAS_LETTER else NUMBER
        else:
            first_width = 1 + (data[start] >= 0xC0) + (data[start] >= 0xE0) + (data[start] >= 0xF0)
            shapes[row] = LETTER if stop - start == first_width or data[stop - 1] == _APOSTROPHE else WORD
    return shapes
