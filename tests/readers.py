"""Short ways to read a file, or bytes as if they were one."""

import io

import supergram
from supergram.reading.input_file import InputFile


def input_file(content, name="a", source=None):
    return InputFile(io.BytesIO(_as_bytes(content)), name, source or name)


def read_file(path, content=None, **fields):
    """Its documents, and the reasons of its rejections. Any `content` is written to it first."""
    if content is not None:
        path.write_bytes(_as_bytes(content))
    corpus = supergram.read(path, **fields)
    return list(corpus), [rejection.reason for rejection in corpus.rejected]


def _as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()
