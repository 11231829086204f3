"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import chardet

from supergram.errors import UnreadableError
from supergram.reading.limits import check_size

_BLOCK_BYTES = 1 << 20
_LEAD_BYTES = 200
_BEYOND_ASCII = re.compile(rb"[\0\x80-\xff]")
# Unicode, and what Windows saves in Europe. Rarer code pages would win by chance on short texts.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1250", "cp1251", "cp1252", "cp1253")


def encoding_of(data: bytes) -> str:
    # chardet weighs only the first bytes that it gets, so those must be the telling ones.
    telling = _BEYOND_ASCII.search(data)
    start = max(0, telling.start() - _LEAD_BYTES) if telling else 0
    encoding = chardet.detect(data[start:], include_encodings=_ENCODINGS, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError("it holds binary data, not text. Save it as text, or under its true extension.")
    return encoding


def decode_blocks(stream: BinaryIO) -> Iterator[str]:
    """The text of a stream of any size, with its line ends as they are."""
    # A file may be ASCII for megabytes, so the first block that is not decides.
    while (
        (block := stream.read(_BLOCK_BYTES) + stream.readline(100)) and block.isascii() and b"\0" not in block
    ):
        yield block.decode("ascii")
    if block:
        decoder = codecs.getincrementaldecoder(encoding_of(block))(errors="replace")
        while block:
            yield decoder.decode(block)
            block = stream.read(_BLOCK_BYTES)
        yield decoder.decode(b"", final=True)


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """The lines of a stream, without their ends, which may be LF, CRLF or CR."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    for block in decode_blocks(stream):
        *lines, rest = newlines.decode(block).split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield from lines
        unfinished.append(rest)
        check_size(sum(map(len, unfinished)))
    yield "".join(unfinished)


def decode(data: bytes) -> str:
    return "".join(decode_blocks(io.BytesIO(data)))
