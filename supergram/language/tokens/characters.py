"""What kind of character each byte of a text belongs to."""

import sys
import unicodedata

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.strings import utf8_buffers
from supergram.arrays.types import Bytes, Indices
from supergram.language.tokens.normal_forms import APOSTROPHES, DASHES, HYPHENS, INVISIBLES

# Bits, so that the kinds in a word can be joined with `|`. A symbol has none.
LETTER = 1
DIGIT = 2
MARK = 4
INVISIBLE = 8
HYPHEN = 16
APOSTROPHE = 32
SPACE = 64
LINE_BREAK = 128
ALPHANUMERIC = LETTER | DIGIT
_UNSEEN = 255

LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"

# Filled as characters are met: classifying all of Unicode would add a third of a second to each start.
_KIND_OF_CODE = np.full(sys.maxunicode + 1, _UNSEEN, np.uint8)


def character_kinds(text: Bytes) -> Bytes:
    """For each byte of UTF-8 text, the kind of the character that it is part of."""
    kinds, unseen = _look_up(text, _KIND_OF_CODE)
    if not len(unseen):
        return kinds
    for code in set(unseen.tolist()):
        _KIND_OF_CODE[code] = _kind_of(chr(code))
    return character_kinds(text)


def kinds_in(words: pa.StringArray) -> tuple[Bytes, Bytes]:
    """The kinds of character in each word, joined, and the kind of its first."""
    data, bounds = utf8_buffers(words)
    return _join(character_kinds(data), bounds)


def _kind_of(character: str) -> int:
    for characters, kind in (
        (INVISIBLES, INVISIBLE),
        (HYPHENS + DASHES, HYPHEN),
        (APOSTROPHES, APOSTROPHE),
        (LINE_BREAKS, LINE_BREAK | SPACE),
    ):
        if character in characters:
            return kind
    if character.isspace():
        return SPACE
    return {"L": LETTER, "N": DIGIT, "M": MARK}.get(unicodedata.category(character)[0], 0)


_KIND_OF_CODE[:128] = [_kind_of(chr(code)) for code in range(128)]


@kernel
def _look_up(text: Bytes, kind_of_code: Bytes) -> tuple[Bytes, Indices]:
    """The kind of each byte, and the code points that the table lacks."""
    kinds = np.empty(len(text), np.uint8)
    unseen = np.empty(len(text) // 2, np.int32)
    unseen_count = 0
    for at in range(len(text)):
        lead = text[at]
        if lead < 0x80:
            kinds[at] = kind_of_code[lead]
        elif lead < 0xC0:
            kinds[at] = kinds[at - 1]
        else:
            width = 2 + (lead >= 0xE0) + (lead >= 0xF0)
            code = np.int64(lead) & (0x7F >> width)
            for step in range(1, width):
                code = (code << 6) | (np.int64(text[at + step]) & 0x3F)
            kinds[at] = kind_of_code[code]
            if kinds[at] == _UNSEEN:
                unseen[unseen_count] = code
                unseen_count += 1
    return kinds, unseen[:unseen_count]


@kernel
def _join(kinds: Bytes, bounds: Indices) -> tuple[Bytes, Bytes]:
    joined, firsts = np.zeros(len(bounds) - 1, np.uint8), np.zeros(len(bounds) - 1, np.uint8)
    for row in range(len(joined)):
        for at in range(bounds[row], bounds[row + 1]):
            joined[row] |= kinds[at]
            firsts[row] = kinds[bounds[row]]
    return joined, firsts
