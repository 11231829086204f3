"""From bytes to text."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

import chardet

from supergram.errors import UnreadableError

_BLOCK_BYTES = 1 << 20
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise UnreadableError("it holds binary data, not text. Save it as text, or under its true extension.")
    return encoding


def decode_blocks(stream: BinaryIO) -> Iterator[str]:
    """The text of a stream of any size, with its line ends as they are."""
    # A file may be ASCII for megabytes, so the first block that is not decides.
    while (block := stream.read(_BLOCK_BYTES)) and (encoding := encoding_of(block)) == "ascii":
        yield block.decode("ascii")
    if block:
        decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        while block:
            yield decoder.decode(block)
            block = stream.read(_BLOCK_BYTES)
        yield decoder.decode(b"", final=True)


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """The lines of a stream, split at line feeds only."""
    unfinished: list[str] = []
    for block in decode_blocks(stream):
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield from lines
        unfinished.append(rest)
    yield "".join(unfinished)


def decode(data: bytes) -> str:
    return "".join(decode_blocks(io.BytesIO(data)))
