"""Where definitions end."""

import re
from collections.abc import Iterator

from supergram.legal.glossary.definition_heads import TRANSLATED, Head, line_start
from supergram.legal.glossary.definition_labels import ROMAN, follows, labels_at, shape_of
from supergram.legal.glossary.definition_wording import LABEL
from supergram.legal.provisions import Provisions

_LABEL = re.compile(rf"\s*({LABEL})")
_LINE = re.compile(r"\S[^\n]*")
_TRANSLATION = re.compile(
    r"[.;,\u2002](?:(?<!\u2002)\s*+)?\((?=[^\W\d]|\s)(?:[^()]++|\([^()]*\))++\)(?<!\(.\))$"
)
_LONGEST_TRANSLATION = 250
_CLOSED = re.compile(r"(?:[.;][’”\"»']?|;\s\w{1,4})$")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{3}[.;])\s+(?=[A-Z]|[^.;]*$)")
_FULL_STOP = re.compile(r"(?<=[a-z)]{3})\.(?=\s+[A-Z(]|\s*$)")
_AMENDMENT_MARKS = "▼►"
# How far the next point of a list may be for all that lies between to belong to the point before it.
_LONGEST_POINT = 4000


def find_ends(text: str, heads: list[Head], provisions: Provisions) -> Iterator[int]:
    """The end of each head's definition."""
    labels = [_own_label(text, head) for head in heads]
    shapes = [shape_of(label) for label in labels]
    # A definition may hold others only under labels of another shape, so no text is read many times.
    limits, next_of_shape = [len(heads)] * len(heads), dict[str, int]()
    for index in reversed(range(len(heads))):
        limits[index] = min(next_of_shape.get(shape, len(heads)) for shape in (shapes[index], ""))
        next_of_shape[shapes[index]] = index
    for head, label, following in zip(heads, labels, limits, strict=True):
        bound, fills_it = _bound(text, head, provisions)
        if following == len(heads) or (start := heads[following].start) >= bound:
            yield _end(text, head, label, bound, fills_it, provisions)
        elif (line := line_start(text, start)) > head.body and text[line - 1] == "\n":
            is_next = start - head.start < _LONGEST_POINT and (
                follows(label, labels[following]) if label else _is_entry(text, head, line)
            )
            yield _end(text, head, label, line, is_next, provisions)
        else:
            cuts = [cut.start() for cut in _SENTENCE_END.finditer(text, max(head.body, line), start)]
            yield _end(text, head, label, cuts[-1] if cuts else start, False, provisions)


def end_of_aside(text: str, head: Head, provisions: Provisions) -> int:
    limit = min(_bound(text, head, provisions)[0], head.body + _LONGEST_POINT)
    if stop := _FULL_STOP.search(text, head.body, limit):
        limit = stop.end()
    return head.end or _end(text, head, _own_label(text, head), limit, False, provisions)


def _bound(text: str, head: Head, provisions: Provisions) -> tuple[int, bool]:
    """The end of the tagged item or else of the section, and whether the definition is all of that."""
    if unit := provisions.unit(head.start - 1):
        return unit.end + 1, labels_at(text, unit.start + 1)[1] >= head.start
    extent = provisions.extent(head.start - 1)
    return extent[1] + 1 if extent else len(text), False


def _is_entry(text: str, head: Head, limit: int) -> bool:
    """Whether several lines make one entry of a list, which a translation closes."""
    last_line = text.rfind("\n", head.body, limit - 1)
    return last_line >= 0 and text[head.start - 1] == "\n" and bool(TRANSLATED.search(text, last_line, limit))


def _own_label(text: str, head: Head) -> str:
    line = line_start(text, head.start)
    label, end = labels_at(text, line)
    return label if text[line - 1] == "\n" and end <= head.start else ""


def _end(text: str, head: Head, label: str, limit: int, reaches_limit: bool, provisions: Provisions) -> int:
    inner = set[str]()
    end, last = head.body, ""
    for line in _LINE.finditer(text, head.body, limit):
        content = line[0].rstrip()
        if content[0] in _AMENDMENT_MARKS and len(content.split()) == 1:
            continue
        if last or text.find("\n", head.body, line.start()) >= 0:
            found = _LABEL.match(text, line.start(), limit)
            shape = shape_of(found[1]) if found else ""
            is_open = not _CLOSED.search(last[-8:])
            if found and not last.endswith((":", "—")) and _leaves(found[1], label, inner, head, provisions):
                break
            if not reaches_limit:
                if shape and shape not in inner and not is_open:
                    break
                if not shape and last.endswith("."):
                    break
            # A lone "(i)" has the shape of a letter, and opens a list of numerals.
            inner |= {shape, "(i)"} if found and ROMAN.fullmatch(found[1]) else {shape}
        end, last = line.start() + len(content), content
        if content.endswith(")") and (
            translation := _TRANSLATION.search(text, max(end - _LONGEST_TRANSLATION, head.body) - 1, end)
        ):
            return translation.start() + (not translation[0][0].isspace())
    return end


def _leaves(found: str, own: str, inner: set[str], head: Head, provisions: Provisions) -> bool:
    """Whether a label is the next after the definition's own, or after one that it stands under."""
    shape = shape_of(found)
    if shape == shape_of(own) and follows(own, found):
        return True
    place = None if shape in inner else provisions.place(head.start - 1)
    return any(
        shape_of(label) == shape and follows(label, found) for label in (place.labels if place else ())
    )
