"""Where definitions end."""

import re
from collections.abc import Iterator
from functools import lru_cache

from supergram.legal.glossary.definition_heads import TRANSLATED, Head, line_start
from supergram.legal.glossary.definition_wording import LABEL, LABELS

_LABEL = re.compile(rf"\s*({LABEL})")
_LABELS = re.compile(LABELS)
_LINE = re.compile(r"\S[^\n]*")
_ROMAN = re.compile(r"\(?[ivx]+[.)]")
_SHAPES = re.compile(r"(\d[\w.]*(?<!\.))|([a-z][\w.]*(?<!\.))|[A-Z][\w.]*(?<!\.)")
_TRANSLATION = re.compile(
    r"[.;,\u2002](?:(?<!\u2002)\s*+)?\((?=[^\W\d]|\s)(?:[^()]++|\([^()]*\))++\)(?<!\(.\))$"
)
_LONGEST_TRANSLATION = 250
_CLOSED = re.compile(r"(?:[.;][’”\"»']?|;\s\w{1,4})$")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{3}[.;])\s+(?=[A-Z]|[^.;]*$)")
_AMENDMENT_MARKS = "▼►"
# How far the next point of a list may be for all that lies between to belong to the point before it.
_LONGEST_POINT = 4000


def find_ends(text: str, heads: list[Head]) -> Iterator[int]:
    """The end of each head's definition."""
    labels = [_own_label(text, head) for head in heads]
    shapes = [_shape(label) for label in labels]
    # A definition may hold others only under labels of another shape, so no text is read many times.
    limits, next_of_shape = [len(heads)] * len(heads), dict[str, int]()
    for index in reversed(range(len(heads))):
        limits[index] = min(next_of_shape.get(shape, len(heads)) for shape in (shapes[index], ""))
        next_of_shape[shapes[index]] = index
    for head, label, following in zip(heads, labels, limits, strict=True):
        if following == len(heads):
            yield _end(text, head, label, len(text), False)
            continue
        start = heads[following].start
        line = line_start(text, start)
        if line > head.body and text[line - 1] == "\n":
            is_next = start - head.start < _LONGEST_POINT and (
                _follows(label, labels[following]) if label else _is_entry(text, head, line)
            )
            yield _end(text, head, label, line, is_next)
        else:
            cuts = [cut.start() for cut in _SENTENCE_END.finditer(text, max(head.body, line), start)]
            yield _end(text, head, label, cuts[-1] if cuts else start, False)


def _is_entry(text: str, head: Head, limit: int) -> bool:
    """Whether several lines make one entry of a list, which a translation closes."""
    last_line = text.rfind("\n", head.body, limit - 1)
    return last_line >= 0 and text[head.start - 1] == "\n" and bool(TRANSLATED.search(text, last_line, limit))


def _own_label(text: str, head: Head) -> str:
    line = line_start(text, head.start)
    labels = _LABELS.match(text, line, head.start) if text[line - 1] == "\n" else None
    return labels[0].split()[-1] if labels and labels[0].strip() else ""


@lru_cache(maxsize=4096)
def _shape(label: str) -> str:
    """Labels of one list have one shape: "(1)", "a)", "(i)" and so on."""
    if not label:
        return ""
    if _ROMAN.fullmatch(label) and len(label.strip("().")) > 1:
        return "(i)"
    return _SHAPES.sub(lambda match: "1" if match[1] else "a" if match[2] else "A", label)


def _follows(label: str, following: str) -> bool:
    first, second = label.strip("()."), following.strip("().")
    if first.isdecimal() and second.isdecimal():
        return int(second) == int(first) + 1
    return len(first) == len(second) == 1 and ord(second) == ord(first) + 1


def _end(text: str, head: Head, label: str, limit: int, reaches_limit: bool) -> int:
    own, inner = _shape(label), set[str]()
    end, last = head.body, ""
    for line in _LINE.finditer(text, head.body, limit):
        content = line[0].rstrip()
        if content[0] in _AMENDMENT_MARKS and len(content.split()) == 1:
            continue
        if last or text.find("\n", head.body, line.start()) >= 0:
            found = _LABEL.match(text, line.start(), limit)
            shape = _shape(found[1]) if found else ""
            is_open = not _CLOSED.search(last[-8:])
            if found and shape == own and _follows(label, found[1]) and not last.endswith(":"):
                break
            if not reaches_limit:
                if shape and shape not in inner and not is_open:
                    break
                if not shape and last.endswith("."):
                    break
            # A lone "(i)" has the shape of a letter, and opens a list of numerals.
            inner |= {shape, "(i)"} if found and _ROMAN.fullmatch(found[1]) else {shape}
        end, last = line.start() + len(content), content
        if content.endswith(")") and (
            translation := _TRANSLATION.search(text, max(end - _LONGEST_TRANSLATION, head.body) - 1, end)
        ):
            return translation.start() + (not translation[0][0].isspace())
    return end
