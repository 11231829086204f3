"""The labels that open the lines of a list of definitions."""

import re
from functools import lru_cache

from supergram.legal.glossary.definition_wording import LABELS

ROMAN = re.compile(r"\(?[ivx]+[.)]")
_LABELS = re.compile(LABELS)
_SHAPES = re.compile(r"(\d[\w.]*(?<!\.))|([^\W\dA-Z][\w.]*(?<!\.))|[A-Z][\w.]*(?<!\.)")
_NUMBERS = re.compile(r"\d+")
_LONGEST_JUMP = 3  # Items are repealed.


def labels_at(text: str, line: int) -> tuple[str, int]:
    """The last label that opens a line, if any, and where the line's own text begins."""
    match = _LABELS.match(text, line)
    assert match
    return "".join(match[0].split()[-1:]).lstrip('“"'), match.end()


@lru_cache(maxsize=4096)
def shape_of(label: str) -> str:
    """Labels of one list have one shape: "(1)", "a)", "(i)" and so on."""
    if ROMAN.fullmatch(label) and len(label.strip("().")) > 1:
        return "(i)"
    return _SHAPES.sub(lambda match: "1" if match[1] else "a" if match[2] else "A", label)


def follows(label: str, following: str) -> bool:
    first, second = label.strip("().°"), following.strip("().°")
    if first.isdecimal() and second.isdecimal():
        return int(second) == int(first) + 1
    return len(first) == len(second) == 1 and ord(second) == ord(first) + 1


def is_later(label: str, following: str) -> bool:
    """Whether it may be the next of one list. After no label, or after a dash, any may."""
    first, second = label.strip("().°"), following.strip("().°")
    if not first.isalnum() and "." not in first:
        return True
    if first[0].isdecimal():
        numbers = [list(map(int, _NUMBERS.findall(one))) for one in (first, second)]
        return numbers[0] <= numbers[1] and first != second
    is_inserted = first[0] == second[:1] and first != second
    return (
        is_inserted
        or (first == "z" and len(second) > 1)
        or 0 < ord(second[0]) - ord(first[0]) <= _LONGEST_JUMP
    )
