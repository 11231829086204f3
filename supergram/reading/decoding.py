"""From bytes to text. A byte that the file's encoding does not have is refused, never guessed at."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

import chardet
from chardet import EncodingEra

from supergram.model.errors import DAMAGED, UnreadableError
from supergram.reading.limits import check_size

_BLOCK = 1 << 20
_STRAYS_PER_CHARACTER = 4
_DECLARATION = re.compile(rb"<(?:\?xml|meta)\s[^<>]*(?:encoding|charset)\s*=", re.IGNORECASE)
_ASCII_LINES = re.compile(rb"^(?!.*(?i:<\?xml|<meta|encoding|charset))[^\0\n\x80-\xff]*\n", re.MULTILINE)
_WINDOWS_ONLY = re.compile(rb"[\x80-\x9f]")


def decode(data: bytes) -> str:
    return "".join(decode_blocks(io.BytesIO(data)))


def decode_blocks(stream: BinaryIO) -> Iterator[str]:
    """The text of a stream of any size, with its line ends as they are."""
    return map(checked, _unchecked_blocks(stream))


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """The lines of a stream, without their ends, which may be LF, CRLF or CR."""
    return map(checked, unchecked_lines(stream))


def unchecked_lines(stream: BinaryIO) -> Iterator[str]:
    """For collections, which ask each record for its `stray_byte`, so that one costs no other record."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    for block in _unchecked_blocks(stream):
        *lines, rest = newlines.decode(block).split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield from lines
        unfinished.append(rest)
        check_size(sum(map(len, unfinished)))
    yield "".join(unfinished)


def checked(text: str) -> str:
    if fault := stray_byte(text):
        raise UnreadableError(f"it {fault}")
    return text


def stray_byte(text: str) -> str | None:
    """What to say of the first byte that could not be decoded, if there is one."""
    try:
        text.isascii() or text.encode("utf-16-le")  # The quickest codec that refuses escaped bytes.
    except UnicodeEncodeError as error:
        before = " ".join(text[max(error.start - 30, 0) : error.start].split())
        place = f"after “{before}”" if before else "at its start"
        byte = ord(text[error.start]) & 0xFF
        return (
            f"has a byte, 0x{byte:02X} {place}, that does not fit the encoding of the rest. "
            "Save it as UTF-8, or copy it again if it is cut short."
        )
    return None


def _unchecked_blocks(stream: BinaryIO) -> Iterator[str]:
    blocks = iter(partial(stream.read, _BLOCK), b"")
    opening = b""
    while (block := next(blocks, b"")) and block.isascii() and b"\0" not in block:  # It may be megabytes.
        opening = opening or block
        yield block.decode("ascii")
    try:
        encoding = _encoding_of(opening + block) if block else "ascii"
        yield from codecs.iterdecode(chain([block], blocks), encoding, "surrogateescape")
    except UnicodeDecodeError as error:  # Half a character of UTF-16 cannot be escaped.
        raise UnreadableError(DAMAGED) from error


def _encoding_of(head: bytes) -> str:
    if _is_utf8(head):
        return "utf-8-sig"
    # chardet weighs only the first bytes that it gets, so those must be the telling ones.
    telling = _ASCII_LINES.sub(b"", head)
    # Undeclared, rare code pages would win by chance on short texts.
    eras = (
        EncodingEra.ALL if _DECLARATION.search(telling) else EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO
    )
    if _WINDOWS_ONLY.search(telling):
        eras &= ~EncodingEra.LEGACY_ISO
    if not (encoding := chardet.detect(telling, encoding_era=eras, prefer_superset=True)["encoding"]):
        raise UnreadableError("it holds binary data, not text. Save it as text, or under its true extension.")
    return encoding


def _is_utf8(head: bytes) -> bool:
    """Even with a few stray bytes, one of which is enough for chardet to name a code page instead."""
    text, used = codecs.utf_8_decode(head, "ignore", len(head) < _BLOCK)
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    is_wide = head.count(0) > 1 + len(head) // 100  # UTF-16 or UTF-32 without its mark
    return not is_wide and used - len(text.encode()) <= _STRAYS_PER_CHARACTER * beyond_ascii
