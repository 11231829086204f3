"""Follows the labels of paragraphs and points through one article or section."""

import re
from functools import lru_cache
from typing import NamedTuple

from supergram.legal.numbering import roman_value
from supergram.legal.wording import OPENING_QUOTES, SPACE, any_of, insertion_letters

_NAME = (
    rf"(?:\d{{1,3}}(?:(?:{SPACE}|-)?{any_of('inserted')}|[a-zA-Z]{{0,2}})|[a-z]{{1,2}}|[ivxl]+|[A-Z]|[IVX]+)"
)
_LABEL = rf"(?:\([a-z\d]\)|\(?{_NAME}(?:\.\d{{1,3}})*+\)|(?=\d){_NAME}[.°]|[a-z]\.)"
_LABELS = (
    rf"({_LABEL}(?:{SPACE}*+(?=\(|\w+[.)]){_LABEL}){{0,3}})"
    rf"(?=\s|[{OPENING_QUOTES}])(?!\s+{any_of('journal')}\s)"
)
_LABELLED_LINE = re.compile(rf"\n{SPACE}*+(?=[(\d]|\w{{1,5}}[.)]){_LABELS}")
_LABELLED_HEADING = re.compile(rf"\n[^\d\n]{{0,12}}\d[\w.]*+(?:{SPACE}+[a-z]+)?[^\w\n(]++{_LABELS}")
_ONE_LABEL = re.compile(_LABEL)
_PARTS = re.compile(r"(\d+|[a-z]+|[A-Z]+)[\s-]?(.*)")
# An amendment: a colon, then a quotation that is more than a defined term.
_QUOTATION = re.compile(rf":\s*\n\s*+[{OPENING_QUOTES}](?![^\n]{{1,100}}?[’”\"»“'‘][,:]?{SPACE}+\w)")
_QUOTATION_END = re.compile(rf"[’”\"»“'‘]{SPACE}?[.;,]?{SPACE}*$", re.MULTILINE)
_LONGEST_JUMP = 10
_DEEPEST = 8


class Level(NamedTuple):
    """An open label. `kind` is the label that its list starts with: "1.", "1", "a", "i", "A" or "I"."""

    kind: str
    value: int
    name: str


Levels = tuple[Level, ...]


def labelled_lines(text: str, start: int, end: int) -> tuple[list[int], list[Levels]]:
    """Where each label's line starts, and the labels that are then open. The heading comes first."""
    matches = _unquoted_labels(text, start, end)
    starts: list[int] = [start]
    opened: list[Levels] = [()]
    for at, match in enumerate(matches):
        label = match[1]
        is_roman = label in ("(i)", "i)") and _second_numeral_follows(matches, at)
        if levels := _after_line(opened[-1], label, is_roman):
            starts.append(match.start())
            opened.append(levels)
    return starts, opened


def _unquoted_labels(text: str, start: int, end: int) -> list[re.Match[str]]:
    heading = _LABELLED_HEADING.match(text, start, end)
    matches, at = [heading] if heading else [], start + 1
    while (opening := _QUOTATION.search(text, at, end)) and (
        closing := _QUOTATION_END.search(text, opening.end(), end)
    ):
        matches += _LABELLED_LINE.finditer(text, at, opening.start() + 1)
        at = closing.end()
    return [*matches, *_LABELLED_LINE.finditer(text, at, end)]


def _second_numeral_follows(matches: list[re.Match[str]], at: int) -> bool:
    """After (h), only what comes next tells the numeral (i) from the letter."""
    following = next((match[1] for match in matches[at + 1 : at + 12] if match[1].islower()), "")
    return following.strip("()") == "ii"


@lru_cache(maxsize=1 << 16)
def _after_line(levels: Levels, labels: str, is_roman: bool) -> Levels:
    """Empty where the line's labels fit no list, as a number in a table does not."""
    for label in _ONE_LABEL.findall(labels):
        readings = _readings(label)
        levels = _after_label(levels, readings[-1:] if is_roman else readings)
        if not levels:
            break
    return levels


def _after_label(levels: Levels, readings: tuple[Level, ...]) -> Levels:
    deepest_first = [
        (depth, new, new.value - levels[depth].value)
        for depth in reversed(range(len(levels)))
        for new in readings
        if new.kind == levels[depth].kind
    ]
    for depth, new, step in deepest_first:
        if step == 1 or (step == 0 and new.name > levels[depth].name):
            return (*levels[:depth], new)
    for new in readings:
        if new.value == 1:
            # A second list of one kind replaces the first, but numbered points may stand in a paragraph.
            same = (depth for depth, old, _ in deepest_first if old is new and (depth or new.kind[0] != "1"))
            return (*levels[: next(same, _DEEPEST)], new)
    for depth, new, step in deepest_first:
        if 0 <= step <= _LONGEST_JUMP:
            return (*levels[:depth], new)
    # The first items of a list may have been repealed.
    new = min(readings, key=lambda reading: reading.value)
    return (*levels, new) if not deepest_first and new.value <= _LONGEST_JUMP else ()


@lru_cache(maxsize=4096)
def _readings(label: str) -> tuple[Level, ...]:
    """What a label may be: as a letter first, then as a Roman numeral."""
    stem, suffix = _PARTS.findall(label.strip("().°"))[0]
    name = stem + insertion_letters().get(suffix.lower(), suffix)
    if stem.isdigit():
        return (Level("1." if label.endswith(".") else "1", int(stem), name),)
    letter, numeral = "ai" if stem.islower() else "AI"
    readings = []
    value = roman_value(stem)
    if len(stem) == 1 or not value:
        readings.append(Level(letter, ord(stem[0]) - ord(letter) + 1, name))
    if len(stem) == 2 and stem[0] == stem[1]:  # (aa) follows (z)
        readings.append(Level(letter, ord(stem[0]) - ord(letter) + 27, name))
    if value:
        readings.append(Level(numeral, value, name))
    return tuple(readings)
