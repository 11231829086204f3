"""Follows the labels of paragraphs and points through one article or section."""

import re
from functools import lru_cache
from typing import NamedTuple

from supergram.legal.numbering import roman_value
from supergram.legal.places import label_parts
from supergram.legal.wording import OPENING_QUOTES, SPACE, any_of, in_latin

_NUMBER = rf"\d{{1,3}}(?:(?:{SPACE}|-)?{any_of('inserted')}|[a-zA-Zα-ωа-я]{{0,2}})"
_NAME = rf"(?:{_NUMBER}|[α-ωа-я]{{1,3}}|[a-z]{{1,2}}|[ivxl]+|[A-Z]{{1,2}}|[IVX]+)"
_LABEL = rf"(?:\([a-z\d]\)|\(?{_NAME}(?:\.\d{{1,3}})*+\)|(?=\d){_NAME}(?:°\.?|\.)|[a-z]\.)"
_LABELS = (
    rf"({_LABEL}(?:{SPACE}*+(?=\(|\w+[.)]){_LABEL}){{0,3}})"
    rf"(?=\s|[{OPENING_QUOTES}]|(?<=\))(?!he\b)\w)(?!\s+{any_of('journal')}\s)"
)
_LABELLED_LINE = re.compile(rf"\n{SPACE}*+(?:\.?—(?=\(1\)))?(?=[(\d]|\w{{1,5}}[.)]){_LABELS}")
# The Dutch number their paragraphs with no stop: "2 De houder".
_BARE_OR_LABELLED_LINE = re.compile(rf"\n{SPACE}*+((?:\d\d?[a-z]?(?={SPACE}+[A-Z]))|{_LABEL})(?=\s)")
_OPENS_BARE = re.compile(rf"(?:\n[^\n]*){{1,2}}?\n\s*1{SPACE}+[A-Z][^\n]{{20}}")
_LABELLED_HEADING = re.compile(rf"\n[^\d\n]{{0,12}}\d[\w.]*+(?:{SPACE}+[a-z]+)?[^\w\n(]++{_LABELS}")
_ONE_LABEL = re.compile(_LABEL)
# An amendment: a colon, then a quotation that is more than a defined term.
_QUOTATION = re.compile(rf"[:—]\s*\n\s*+([{OPENING_QUOTES}])(?![^\n‘]{{1,100}}?[’”\"»“'‘][,:]?{SPACE}+\w)")
_QUOTATION_ENDS = {
    opening: re.compile(rf"[{closing}]{SPACE}?[.;,]?(?: \w{{2,4}})?{SPACE}*$", re.MULTILINE)
    for opening, closing in zip(OPENING_QUOTES, ("’'", "”", '"', "»", "“”", "'’", "‘’"), strict=True)
}
# Unlabelled entries, such as definitions, follow a line that ends so, or one another.
_ENTRIES = re.compile(rf"(?:(?:[,:]|(?<!\.)—){SPACE}*|\n[^\n]+[.;,)]{SPACE}*)\n\s*+\S[^\n]*\s*\Z")
_LONGEST_ENTRY = 600
_LONGEST_JUMP = 10
_DEEPEST = 8
_SECONDS = {
    form.format(first): second
    for first, second in {"i": "ii", "I": "II", "aa": "bb", "AA": "BB"}.items()
    for form in ("({})", "{})")
}


class Level(NamedTuple):
    """An open label. `kind` is the label that its list starts with: "1.", "1", "a", "i", "aa", "A"…"""

    kind: str
    value: int
    name: str
    written: str


Levels = tuple[Level, ...]


def labelled_lines(text: str, start: int, end: int, *, has_entries: bool) -> tuple[list[int], list[Levels]]:
    """Where each label's line starts, and the open labels that can be cited. The heading comes first.

    A list cannot be cited if it repeats the labels of another, or with `has_entries` belongs to an entry.
    """
    is_bare = not has_entries and _OPENS_BARE.match(text, start, end)
    matches = _unquoted_labels(text, start, end, _BARE_OR_LABELLED_LINE if is_bare else _LABELLED_LINE)
    starts, cited = [start], list[Levels]([()])
    levels: Levels = ()
    seen, citable = set[Levels](), _DEEPEST
    for at, match in enumerate(matches):
        label = match[1]
        opens_list = label in _SECONDS and _next_is(_SECONDS[label], matches, at)
        if not (new := _after_line(levels, label, opens_list)):
            continue
        if len(new) <= citable:
            is_entry = (
                has_entries and len(new) > len(levels) and _is_in_entry(text, starts[-1], match.start())
            )
            citable = len(new) - 1 if is_entry or (new[-1].value == 1 and new in seen) else _DEEPEST
        levels = new
        seen.add(new)
        starts.append(match.start())
        cited.append(new[:citable])
    return starts, cited


def _is_in_entry(text: str, last_label: int, label: int) -> bool:
    start = max(last_label + 1, label - _LONGEST_ENTRY)
    return text.find("\n", start, label) >= 0 and bool(_ENTRIES.search(text, start, label))


def _unquoted_labels(text: str, start: int, end: int, line: re.Pattern[str]) -> list[re.Match[str]]:
    heading = _LABELLED_HEADING.match(text, start, end)
    matches, at = [heading] if heading else [], start + 1
    while (opening := _QUOTATION.search(text, at, end)) and (
        closing := _QUOTATION_ENDS[opening[1]].search(text, opening.end(), end)
    ):
        matches += line.finditer(text, at, opening.start() + 1)
        at = closing.end()
    return [*matches, *line.finditer(text, at, end)]


def _next_is(second: str, matches: list[re.Match[str]], at: int) -> bool:
    """After (h), only what comes next tells the numeral (i) from the letter. So too for (aa) after (a)."""
    labels = (in_latin(match[1].strip("()")) for match in matches[at + 1 : at + 12])
    return next((one for one in labels if one.isalpha() and one.islower() == second.islower()), "") == second


@lru_cache(maxsize=1 << 16)
def _after_line(levels: Levels, labels: str, opens_list: bool) -> Levels:
    """Empty where the line's labels fit no list, as a number in a table does not."""
    for label in _ONE_LABEL.findall(labels) or [f"{labels}."]:
        readings = _readings(label)
        levels = _after_label(levels, readings[-1:] if opens_list and not _is_at_z(levels) else readings)
        if not levels:
            break
    return levels


def _is_at_z(levels: Levels) -> bool:
    return bool(levels) and levels[-1].name in ("z", "Z")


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
        if new.value == 1 and (new.kind not in ("aa", "AA") or len(readings) == 1):
            # A second list of one kind replaces the first, but numbered points may stand in a paragraph.
            same = (depth for depth, old, _ in deepest_first if old is new and (depth or new.kind[0] != "1"))
            return (*levels[: next(same, _DEEPEST)], new)
    for depth, new, step in deepest_first:
        if 0 <= step <= _LONGEST_JUMP:
            return (*levels[:depth], new)
    # The first items of a list may have been repealed.
    new = min(
        [one for one in readings if one.kind not in ("aa", "AA")] or readings,
        key=lambda reading: reading.value,
    )
    return (*levels, new) if not deepest_first and new.value <= _LONGEST_JUMP else ()


@lru_cache(maxsize=4096)
def _readings(label: str) -> tuple[Level, ...]:
    """What a label may be: as a letter first, then as a Roman numeral."""
    stem, suffix = label_parts(label)
    if stem.isdigit():
        return (
            Level("1." if label.endswith(".") and "°" not in label else "1", int(stem), stem + suffix, label),
        )
    if not stem.isascii():
        return (Level("a", 0, stem, label),)
    letter, numeral = "ai" if stem.islower() else "AI"
    place, value = ord(stem[0]) - ord(letter) + 1, roman_value(stem) if label.isascii() else None
    readings = [(letter, place)] if len(stem) == 1 or not value else []
    is_doubled = len(stem) == 2 and stem[0] == stem[1]
    if is_doubled:  # (aa) follows (z), or opens a list of its own.
        readings += [(letter, place + 26), (letter * 2, place)]
    if value:
        readings.append((numeral, value))
    return tuple(Level(kind, number, stem + suffix, label) for kind, number in readings)
