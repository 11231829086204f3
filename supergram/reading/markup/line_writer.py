"""The layout of what is read: one block a line, single spaces, and each label on the line of its text."""

import re
from collections.abc import Iterator

import numpy as np

# What rendering leaves in the text for `tidy`. Unicode keeps all but the first for such private use.
BREAK = "\u2029"
CALL = "\ufdd0"  # where a footnote call or an amendment mark stood
JOIN = "\ufdd1"  # what follows belongs on this line
RAISED = "\ufdd2"  # a superscript begins
GAP = "\ufdd3"  # a space, if words would otherwise touch
FIRST_MARK, _MARKS = 0xFDD4, 16  # These have no width: only their places are kept.

_SPACES = [space for space in map(chr, range(0x3001)) if space.isspace() and space not in (" ", BREAK)]
_LABEL = r"(?:\(?(?:\d{1,3}[a-z]{0,2}|[^\W\d_]{1,2}|[ivx]{3,5})\)|(?:\d{1,3}[a-z]?\.)+|[a-zA-Z]\.|[—–•-])"
_HEADING = r"[^\W\d_]+\.? \d+[a-z]*$"
# Each pattern begins with a fixed character, which lets the search skip ahead.
_RUN_OF_SPACES = re.compile("  +")
_RUN_OF_BREAKS = re.compile(f"{BREAK}[ {BREAK}]*")
_AMENDMENT_MARKS = [re.compile(rf"{arrow}[ABCM]\d*\b(?: ?—{{3,}})?") for arrow in "►▼"]
_BRACKETED_CALL = re.compile(rf"\( ?(?:{RAISED}? ?{CALL}|{RAISED} ?[\d*]{{1,3}}) ?\)")
_EXPONENT = re.compile(rf"{RAISED}(?<=\d{RAISED})(?=[-−–]?\d)")
_CALL_BEFORE_PUNCTUATION = re.compile(rf"{CALL}[ {CALL}]{{0,9}}(?=[,.;:)\]’”])")
_GAP_BETWEEN_WORDS = re.compile(rf"{GAP}(?<=[\w.,;:!?)\]]{GAP}){GAP}*+(?=[\w(])")
_JOINED = re.compile(f"{JOIN}[ {BREAK}]*")
# The label of a deleted paragraph has no text, and must not swallow the next article's heading.
_LONE_LABEL = re.compile(rf"\n({_LABEL}(?:\n{_LABEL}){{0,3}})\n(?!{_HEADING})", re.MULTILINE)
_STRETCH = 1 << 20  # characters
_END_OF_PROSE = re.compile(rf"{BREAK}(?:(?<=\w\w{BREAK})|(?<=\w{{6}}[.;]{BREAK}))")


def tidy(text: str) -> str:
    return "\n".join(filter(None, (_laid_out(_cleaned(stretch)) for stretch in _stretches(text))))


def tidy_with_marks(text: str) -> tuple[str, list[int], list[int]]:
    """Also each mark, counted from FIRST_MARK, and the offset of the first visible character after it."""
    stretches, marks, offsets, length = [], [], [], 0
    for stretch in _stretches(text):
        codes = _codes(_cleaned(stretch))
        places = np.flatnonzero(codes - FIRST_MARK < _MARKS)
        unmarked = np.delete(codes, places)
        laid_out = _laid_out(unmarked.tobytes().decode("utf-32-le"))
        # The layout changes only white space, so the visible characters are the same, in the same order.
        ranks = np.searchsorted(_visible(unmarked), places - np.arange(len(places)))
        visible = _visible(_codes(f"{laid_out}\n." if laid_out else "."))  # The stop is for what follows.
        marks += (codes[places] - FIRST_MARK).tolist()
        offsets.append(visible[ranks] + length)
        if laid_out:
            stretches.append(laid_out)
            length += len(laid_out) + 1
    return "\n".join(stretches), marks, np.minimum(np.concatenate(offsets), max(length - 1, 0)).tolist()


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _visible(codes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(
        (codes != ord(" ")) & (codes != ord("\n")) & (codes != ord(BREAK)) & (codes != ord(JOIN))
    )


def _stretches(text: str) -> Iterator[str]:
    """Every step copies its text, so a long one goes in stretches, cut where no label awaits its line."""
    start = 0
    while end := _END_OF_PROSE.search(text, start + _STRETCH):
        yield text[start : end.end()]
        start = end.end()
    yield text[start:]


def _cleaned(text: str) -> str:
    for space in _SPACES:
        text = text.replace(space, " ")
    text = _GAP_BETWEEN_WORDS.sub(" ", text).replace(GAP, "")
    return _without_calls(_RUN_OF_SPACES.sub(" ", text))


def _laid_out(text: str) -> str:
    text = _RUN_OF_SPACES.sub(" ", _JOINED.sub(" ", text))
    text = _RUN_OF_BREAKS.sub("\n", BREAK + text).replace(" \n", "\n")
    return _LONE_LABEL.sub(lambda label: "\n" + label[1].replace("\n", " ") + " ", text).strip()


def _without_calls(text: str) -> str:
    for mark in _AMENDMENT_MARKS:
        text = mark.sub(CALL, text)
    text = _BRACKETED_CALL.sub(CALL, text.replace("◄", CALL))
    text = _EXPONENT.sub("^", text).replace(RAISED, "")
    return _CALL_BEFORE_PUNCTUATION.sub("", text.replace(f" {CALL}", CALL)).replace(CALL, " ")
