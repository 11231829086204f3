"""Joins the lines of a text that was wrapped at a fixed width, so that terms may cross their ends."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

_NARROWEST, _WIDEST = 28, 140
_SAMPLE_CHARACTERS = 200_000
_NEARLY_FULL = 0.7  # Some programs stop short of the width, to even out the lines.

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_TABLE_ROW = re.compile(r"\S(?:\t| {4,}| ?\| ?)\S")
_LABEL = re.compile(r"\(?(?:\d+|[a-z]|[ivx]+)[.)]\s|[-*•–—]\s")
_FUNCTION_WORD_AT_END = re.compile(r" [a-zà-ü]{1,3}$")
_INNER_PUNCTUATION = re.compile(r"[a-z][.,;] \w")


def unwrap(blocks: Iterable[str]) -> Iterator[str]:
    """The text with each wrapping line end made spaces. The start of the text decides if it is wrapped."""
    blocks = iter(blocks)
    first = next(blocks, "")
    if not (width := _wrapping_width(first[:_SAMPLE_CHARACTERS].splitlines())):
        yield from chain([first], blocks)
        return
    held = ""
    for block in chain([first], blocks):
        lines = _LINE.findall(held + block)
        held = "".join(lines[-2:])  # The last may be unfinished, and it decides how the one before ends.
        yield "".join(_ended(line, following, width) for line, following in pairwise(lines[:-1]))
    yield "".join(_ended(line, following, width) for line, following in pairwise([*_LINE.findall(held), ""]))


def _wrapping_width(lines: list[str]) -> int | None:
    """Wrapped prose has many lines that end because the next word would not fit, in mid-sentence."""
    lines = [line.rstrip() for line in lines]
    lengths = sorted(len(line) for line in lines if " " in line)
    width = lengths[int(len(lengths) * 0.98)] if lengths else 0
    if not _NARROWEST <= width <= _WIDEST:
        return None
    joined = [line for line, following in pairwise(lines) if _continues(line, following.strip(), width)]
    cut_phrases = sum(bool(_FUNCTION_WORD_AT_END.search(line)) for line in joined)
    prose = sum(bool(_INNER_PUNCTUATION.search(line)) for line in joined)
    is_common = len(joined) >= max(2, 0.1 * len(lengths))
    return (
        width
        if is_common and (cut_phrases >= 0.1 * len(joined) or prose >= 0.5 * len(joined) > cut_phrases > 0)
        else None
    )


def _continues(line: str, following: str, width: int) -> bool:
    """Both without their ends, and `following` without its indent."""
    if not line or not following or len(line) > width * 1.1:
        return False
    is_full = len(line) + 1 + len(following.split(maxsplit=1)[0]) > width
    if not (is_full or (len(line) >= width * _NEARLY_FULL and following[0].islower())):
        return False
    if line[-1] in ".;:" and (_LABEL.match(following) or not following[0].islower()):
        return False
    if _LABEL.match(following) and line.endswith((",", " and", " or")):
        return False
    return not (_TABLE_ROW.search(line, 8) or _TABLE_ROW.search(following, 8))


def _ended(line: str, following: str, width: int) -> str:
    content = line.rstrip()
    if not _continues(content, following.strip(), width):
        return line
    if content[-1] == "-" and content[-2:-1].isalnum() and following[0].isalnum():
        return content  # Wrapped after the hyphen of one word.
    return content.ljust(len(line))
