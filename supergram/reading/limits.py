"""The limits on what is parsed whole. docs/formats.md states them."""

from typing import BinaryIO, NamedTuple

from supergram.model.errors import UnreadableError

WHOLE_BYTES = 128_000_000  # of one file or record, once unpacked
MARKUP_DEPTH = 1000
MARKUP_NODES = 4_000_000  # tags and attributes, each of which takes up to 300 bytes once parsed
CONTAINER_DEPTH = 4  # of archives and compression around one another

TOO_DEEP = f"it is nested more than {MARKUP_DEPTH} levels deep. Save it as plain text."


def read_whole(stream: BinaryIO) -> bytes:
    blocks, size = [], 0
    while block := stream.read(1 << 20):
        blocks.append(block)
        size += len(block)
        check_size(size)
    return b"".join(blocks)


def check_size(size: int) -> None:
    if size > WHOLE_BYTES:
        raise UnreadableError(
            f"it is over the limit of {WHOLE_BYTES // 10**6} MB, unpacked, for what must be parsed whole. "
            "Split it, or save it as plain text."
        )


class Allowance(NamedTuple):
    """What work on one file may use up."""

    megabytes: float
    seconds: float  # of processor time


def pdf_allowance(size: int) -> Allowance:
    """What a PDF unpacks to is not known beforehand, so the limit is on what reading it takes."""
    return Allowance(megabytes=1000 + 50 * size / 10**6, seconds=10 + 60 * size / 10**6)
