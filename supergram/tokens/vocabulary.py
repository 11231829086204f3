"""What is known of each distinct form, decided once and never per occurrence."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.strings import hash_strings, python_strings, utf8_buffers
from supergram.arrays.types import Bytes, Keys
from supergram.tokens import characters
from supergram.tokens.spelling import normalise, tidy

# A form's shape.
SYMBOL = 0
WORD = 1
LETTER = 2  # a word of one letter, or an elided one such as "qu'"
NUMBERED = 3  # a word with a digit in it
NUMBER = 4  # digits and no letter
BRACKETED = 5  # one word in round brackets, such as "(EU)"
LABEL = 6  # a letter, a Roman numeral or anything with a digit, in round brackets

_LABEL = re.compile(r"\((.|m{0,3}(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3}))\)")


class Vocabulary(NamedTuple):
    """One entry per form: as written, as compared, the hash of the latter, and its shape."""

    written: pa.StringArray
    words: pa.StringArray
    hashes: Keys
    shapes: Bytes

    def cased(self) -> pa.StringArray:
        """Each word with the capitals that it was written with."""
        irregular = pc.not_equal(pc.ascii_lower(self.written), self.words)
        pairs = zip(
            *(python_strings(forms.filter(irregular)) for forms in (self.written, self.words)), strict=True
        )
        cased = [tidy(form) if normalise(form) == word else word for form, word in pairs]
        return pc.replace_with_mask(self.written, irregular, pa.array(cased, pa.string()))


def normalise_all(written: pa.StringArray) -> pa.StringArray:
    beyond_ascii = pc.invert(pc.string_is_ascii(written))
    normalised = pa.array(map(normalise, python_strings(written.filter(beyond_ascii))), pa.string())
    return pc.replace_with_mask(pc.ascii_lower(written), beyond_ascii, normalised)


def kinds_in(words: pa.StringArray) -> Bytes:
    """The kinds of character in each word, joined. No word may be empty."""
    data, bounds = utf8_buffers(words)
    return np.bitwise_or.reduceat(characters.character_kinds(data), bounds[:-1])


def describe(written: pa.StringArray, words: pa.StringArray) -> Vocabulary:
    kinds = kinds_in(words)
    has_letter, has_digit = kinds & characters.LETTER > 0, kinds & characters.DIGIT > 0
    shapes = np.full(len(words), SYMBOL, np.uint8)
    shapes[has_letter] = WORD
    shapes[has_letter & (pc.utf8_length(words).to_numpy() == 1)] = LETTER
    shapes[has_letter & pc.ends_with(words, "'").to_numpy(zero_copy_only=False)] = LETTER
    shapes[has_digit] = NUMBER
    shapes[has_digit & has_letter] = NUMBERED
    in_brackets = pc.starts_with(words, "(").to_numpy(zero_copy_only=False) & (shapes != SYMBOL)
    shapes[in_brackets] = LABEL
    maybe_words = np.flatnonzero(in_brackets & ~has_digit)
    shapes[maybe_words] = [
        LABEL if _LABEL.fullmatch(word) else BRACKETED for word in python_strings(words.take(maybe_words))
    ]
    return Vocabulary(written, words, hash_strings(words), shapes)
