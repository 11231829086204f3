"""Finds the tokens of UTF-8 text, the same way in every language."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import starts_character, substrings, utf8_buffers
from supergram.arrays.types import Bytes, Counts, Indices, Keys
from supergram.language.tokens.characters import (
    ALPHANUMERIC,
    APOSTROPHE,
    HYPHEN,
    INVISIBLE,
    LINE_BREAK,
    MARK,
    SPACE,
    character_kinds,
)

# A token's flags.
AFTER_SPACE = SPACE
STARTS_LINE = LINE_BREAK
STARTS_SENTENCE = 1
AFTER_TAB = 2

_IN_WORD = ALPHANUMERIC | MARK | INVISIBLE
_MAY_JOIN = MARK | INVISIBLE | HYPHEN | APOSTROPHE
_PLAIN_BYTES = 16
_ZERO, _ONE, _EACH_BYTE = np.uint64(0), np.uint64(1), np.uint64(0x0101010101010101)
_TAB, _SPACE, _OPEN, _CLOSE, _FULL_STOP, _QUESTION, _EXCLAMATION, _SMALL_A, _SMALL_Z = b"\t ().?!az"
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class Tokens(NamedTuple):
    """One row per token, and `bounds`: the first token of each text, then the number of tokens."""

    forms: Indices
    starts: Indices
    flags: Bytes
    bounds: Indices


def scan(texts: pa.StringArray) -> tuple[Tokens, pa.StringArray]:
    """The tokens of the texts, and the distinct forms, as written, that `Tokens.forms` points into."""
    data, text_bounds = utf8_buffers(texts)
    hashes, first_bytes, last_bytes, starts, flags, bounds = _scan(data, character_kinds(data), text_bounds)
    forms = KeyIndex(hashes)
    written = substrings(data, first_bytes[forms.firsts], last_bytes[forms.firsts])
    return Tokens(forms.groups, starts, flags, bounds), written


@inlined
def _hash_in(value: np.uint64, byte: np.uint8) -> np.uint64:
    return ((value >> np.uint64(57)) ^ value ^ np.uint64(byte)) * _HASH_FACTOR


@inlined
def _symbol(text: Bytes, at: int, stop: int) -> tuple[int, np.uint64]:
    """Where the one character at `at` ends, and its hash."""
    value = _hash_in(_HASH_FACTOR, text[at])
    at += 1
    while at < stop and not starts_character(text[at]):
        value = _hash_in(value, text[at])
        at += 1
    return at, value


@inlined
def _word(text: Bytes, kinds: Bytes, at: int, stop: int) -> tuple[int, np.uint64, int]:
    """Where the word at `at` ends, its hash, and its characters. Hyphens and apostrophes join."""
    value, characters = _HASH_FACTOR, 0
    while True:
        while at < stop and kinds[np.uint32(at)] & _IN_WORD:
            value = _hash_in(value, text[np.uint32(at)])
            characters += starts_character(text[np.uint32(at)])
            at += 1
        if at == stop or not kinds[at] & (HYPHEN | APOSTROPHE):
            return at, value, characters
        after, joiner = _symbol(text, at, stop)
        if after == stop or not kinds[after] & ALPHANUMERIC:
            return at, value, characters
        at, value, characters = after, (value ^ joiner) * _HASH_FACTOR, characters + 1


@inlined
def _token(text: Bytes, kinds: Bytes, at: int, stop: int) -> tuple[int, np.uint64, int]:
    """As `_word`, for a word, one word in round brackets, or any other single character."""
    bracket = text[at] == _OPEN and at + 1 < stop
    if kinds[at + bracket] & ALPHANUMERIC:
        end, value, characters = _word(text, kinds, at + bracket, stop)
        if not bracket:
            return end, value, characters
        if end < stop and text[end] == _CLOSE:
            return end + 1, _hash_in(value, text[end]), characters + 2
    end, value = _symbol(text, at, stop)
    return end, value, 1


@inlined
def _eight(data: Bytes, at: np.uint64) -> np.uint64:
    """Eight bytes as one number, the first lowest. It compiles to a single load."""
    value = _ZERO
    for step in range(8):
        value |= np.uint64(data[at + np.uint64(step)]) << np.uint64(8 * step)
    return value


@inlined
def _run(kinds: np.uint64) -> tuple[np.uint64, bool]:
    """Of eight kinds: a mask of the leading letters and digits, and whether all are."""
    others = ~(kinds | kinds >> _ONE) & _EACH_BYTE  # LETTER and DIGIT are the two lowest bits.
    return (others & (_ZERO - others)) - _ONE, others == _ZERO


@inlined
def _plain_token(text: Bytes, kinds: Bytes, at: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The length and a hash of a short ASCII word or symbol, without a loop. For any other token, length 0.

    A form that is met both here and in `_token` gets two numbers, which does no harm.
    """
    mask, goes_on = _run(_eight(kinds, at))
    mask |= np.uint64(0xFF)
    next_mask = _run(_eight(kinds, at + np.uint64(8)))[0] * np.uint64(goes_on)
    length = (((mask & _EACH_BYTE) + (next_mask & _EACH_BYTE)) * _EACH_BYTE) >> np.uint64(56)
    head, tail = _eight(text, at) & mask, _eight(text, at + np.uint64(8)) & next_mask
    is_ascii = (head | tail) & (_EACH_BYTE << np.uint64(7)) == _ZERO
    is_plain = (
        is_ascii & (length < _PLAIN_BYTES) & (text[at] != _OPEN) & (kinds[at + length] & _MAY_JOIN == 0)
    )
    return length * np.uint64(is_plain), ((head * _HASH_FACTOR) ^ tail) * _HASH_FACTOR


@inlined
def _most_tokens(kinds: Bytes) -> int:
    """Apart from the first of each text, no token starts with a space or between two letters or digits."""
    count = 0
    for at in range(len(kinds) - 1):
        goes_on = (kinds[at] & ALPHANUMERIC != 0) & (kinds[at + 1] & ALPHANUMERIC != 0)
        count += not (goes_on | (kinds[at + 1] & SPACE != 0))
    return count


@kernel
def _scan(
    text: Bytes, kinds: Bytes, text_bounds: Indices
) -> tuple[Keys, Indices, Indices, Indices, Bytes, Indices]:
    """Each token's hash, first and last byte, offset in characters and flags; each text's first token."""
    room = len(text_bounds) + _most_tokens(kinds)
    hashes, flags = np.empty(room, np.uint64), np.empty(room, np.uint8)
    first_bytes, last_bytes, starts = (
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
    )
    bounds = np.empty(len(text_bounds), np.int32)
    count, bounds[0] = _ZERO, 0
    for row in range(len(text_bounds) - 1):
        at, stop = int(text_bounds[row]), int(text_bounds[row + 1])
        offset, gap, after_stop = 0, AFTER_SPACE | STARTS_LINE, False
        while at < stop:
            byte, kind = text[np.uint32(at)], kinds[np.uint32(at)]
            if kind & (SPACE | INVISIBLE):
                gap |= kind & (SPACE | LINE_BREAK) | AFTER_TAB * (byte == _TAB)
                offset += starts_character(byte)
                at += 1
                continue
            ends_sentence = after_stop & (gap != 0) & ((byte < _SMALL_A) | (byte > _SMALL_Z))
            gap |= STARTS_SENTENCE * ((gap & STARTS_LINE != 0) | ends_sentence)
            length, value = (
                _plain_token(text, kinds, np.uint64(at)) if at + _PLAIN_BYTES < stop else (_ZERO, _ZERO)
            )
            characters = np.int64(length).item()
            end = at + characters
            if not length:
                end, value, characters = _token(text, kinds, at, stop)
            hashes[count], first_bytes[count], last_bytes[count] = value, at, end
            starts[count], flags[count] = offset, gap
            after_stop = (byte == _FULL_STOP) | (byte == _QUESTION) | (byte == _EXCLAMATION)
            has_space = (end < stop) & (text[np.uint32(end - (end == stop))] == _SPACE)
            at, offset, gap = end + has_space, offset + characters + has_space, AFTER_SPACE * has_space
            count += _ONE
        bounds[row + 1] = count
    return hashes[:count], first_bytes[:count], last_bytes[:count], starts[:count], flags[:count], bounds


@kernel
def count_words(flags: Bytes, bounds: Indices) -> Counts:
    """Runs of text between white space, for each text of some `Tokens`."""
    words = np.empty(len(bounds) - 1, np.int64)
    for row in range(len(words)):
        count = 0
        for token in range(np.uint32(bounds[row]), np.uint32(bounds[row + 1])):
            count += flags[token] & AFTER_SPACE != 0
        words[row] = count
    return words
