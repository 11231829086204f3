"""Compression and archives, around any format."""

import bz2
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

import pyarrow as pa
from isal import igzip

from supergram.model.errors import UnreadableError
from supergram.reading.limits import read_whole
from supergram.reading.sources import is_skipped

COMPRESSED_EXTENSIONS = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # Of old Office files, and of new ones with a password.
ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_ENCRYPTED = 1  # A bit of a zip member's flags.
_TAR_SIGNATURE = slice(257, 262)

Member = tuple[str, Callable[[], Any]]

# By signature, not by extension: a browser may unpack a download and keep its name.
_DECOMPRESSORS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": igzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"(\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


def decompressed(stream: BinaryIO, head: bytes) -> BinaryIO | None:
    """None if the stream is not compressed."""
    for signature, decompress in _DECOMPRESSORS.items():
        if re.match(signature, head):
            return decompress(stream)
    return None


def members(stream: BinaryIO, extension: str, head: bytes, *, is_raw: bool) -> Iterator[Member] | None:
    """The name of each file in an archive, and what opens it. None if this is no archive."""
    if extension == ".zip":
        return _zip_members(stream if is_raw else io.BytesIO(read_whole(stream)))
    return _tar_members(stream) if head[_TAR_SIGNATURE] == b"ustar" and b"\0" in head else None


def _zip_members(stream: BinaryIO) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if not member.is_dir() and not is_skipped(member.filename):
                yield member.filename, partial(_open_zip_member, archive, member)


def _open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    if member.flag_bits & ZIP_ENCRYPTED:
        raise UnreadableError("it is encrypted. Unpack the archive with its password first.")
    return archive.open(member)


def _tar_members(stream: BinaryIO) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and not is_skipped(name := member.name.removeprefix("./")):
                yield name, partial(archive.extractfile, member)
