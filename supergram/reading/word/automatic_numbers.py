"""The labels that Word computes, such as "Article 4" or "(a)". They are not in the text itself."""

import re
from collections import defaultdict
from typing import NamedTuple

from supergram.reading.markup.parsing import Element
from supergram.reading.word.package import attribute, setting
from supergram.reading.word.styles import Styles

_PLACEHOLDER = re.compile(r"%([1-9])")
_LONGEST_LABEL = 100
_LARGEST_SPELLED = 400
_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class _Level(NamedTuple):
    pattern: str
    format: str
    start: int
    style: str | None
    is_legal: bool
    restarted_by: int  # how many levels, from the top, start this one anew


class Numbering:
    """Counts the numbered paragraphs, which must be given in order."""

    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        schemes = {attribute(one, "abstractNumId"): one for one in numbering.iterfind("{*}abstractNum")}
        linked = {setting(scheme, "styleLink"): key for key, scheme in schemes.items()}
        defined = {key: _levels(scheme) for key, scheme in schemes.items()}
        self._lists: dict[str | None, tuple[str | None, dict[int, _Level]]] = {}
        self._restarts: dict[tuple[str | None, int], int] = {}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        for instance in numbering.iterfind("{*}num"):
            name, key = attribute(instance, "numId"), setting(instance, "abstractNumId")
            if key in schemes and (link := setting(schemes[key], "numStyleLink")):
                key = linked.get(link)
            levels = dict(defined.get(key, {}))
            for override in instance.iterfind("{*}lvlOverride"):
                levels |= _levels(override)
                if start := setting(override, "startOverride"):
                    self._restarts[name, _integer(attribute(override, "ilvl"))] = _integer(start)
            self._lists[name] = key, levels

    def label(self, style: str | None, name: str | None, indent: str | None) -> str:
        """For a paragraph's own style, list and level, each of which may be missing."""
        name = name or self._styles.setting(style, "pPr", "numPr", "numId")
        indent = indent or self._styles.setting(style, "pPr", "numPr", "ilvl")
        if name is None or name not in self._lists:
            return ""
        scheme, levels = self._lists[name]
        styled = (at for at, level in levels.items() if style and level.style == style)
        depth = _integer(indent) if indent else next(styled, 0)
        if not (level := levels.get(depth)):
            return ""
        counts = self._counts[scheme]
        counts[depth] = self._restarts.pop((name, depth), counts.get(depth, level.start - 1) + 1)
        for deeper in [at for at in counts if at > depth]:
            if deeper not in levels or depth < levels[deeper].restarted_by:
                del counts[deeper]

        def number(placeholder: re.Match[str]) -> str:
            shown = levels.get(at := int(placeholder[1]) - 1, level)
            return _spelled(counts.get(at, shown.start), "decimal" if level.is_legal else shown.format)

        return "" if level.format == "bullet" else _PLACEHOLDER.sub(number, level.pattern)


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        _integer(attribute(level, "ilvl")): _Level(
            (setting(level, "lvlText") or "")[:_LONGEST_LABEL],
            setting(level, "numFmt") or "decimal",
            _integer(setting(level, "start")),
            setting(level, "pStyle"),
            level.find("{*}isLgl") is not None,
            _integer(setting(level, "lvlRestart") or attribute(level, "ilvl")),
        )
        for level in parent.iterfind("{*}lvl")
    }


def _integer(value: str | None) -> int:
    return int(value[:9]) if value and value.isdecimal() else 0


def _spelled(number: int, style: str) -> str:
    if style == "none":
        return ""
    if not (style.endswith(("Letter", "Roman")) and 0 < number < _LARGEST_SPELLED):
        return f"{number:02}" if style == "decimalZero" else str(number)
    text = ""
    if style.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        for digits, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += digits * times
    return text.upper() if style.startswith("upper") else text
