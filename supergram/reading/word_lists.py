"""A user's own list of stop words or invalid words."""

import os
import re

from supergram.model.errors import reading_option
from supergram.reading.decoding import decode_lines

_WORD = re.compile(r'[^\s,;"]+')


def read_word_list(path: str | os.PathLike[str]) -> list[str]:
    """Words between white space, commas or semicolons. A line that starts with # is a comment."""
    with reading_option(path) as stream:
        return [word for line in decode_lines(stream) if line[:1] != "#" for word in _WORD.findall(line)]
