"""The paragraphs of one part of a DOCX file, as they read with every tracked change accepted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from supergram.reading.markup.parsing import Element, local_name
from supergram.reading.word.numbering import Numbering
from supergram.reading.word.package import attribute

# A fallback repeats a text box for old programs, and `rt` is a pronunciation guide.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "tabs", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PROPERTIES = frozenset({"pStyle", "numId", "ilvl"})
_RAISED_MARKS = frozenset("0123456789*†‡,() ")
_CALL = "\uffff"


@dataclass(slots=True)
class Paragraph:
    pieces: list[str] = field(default_factory=list)
    properties: dict[str, str | None] = field(default_factory=dict)
    boxes: list["Paragraph"] = field(default_factory=list)
    label: str = ""
    runs_on: bool = False  # Its end was deleted.

    @property
    def text(self) -> str:
        text = "".join(self.pieces)
        for call in (f" ({_CALL})", f"\xa0({_CALL})", f"({_CALL})", f"[{_CALL}]", _CALL):
            text = text.replace(call, "")
        return text


class Story:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._open = [Paragraph()]  # A text box puts paragraphs inside a paragraph.
        self._unfinished: list[str] = []
        self._in_field_code: list[bool] = []
        self._is_hidden = self._is_raised = False

    def paragraphs(self, events: Iterable[tuple[str, Element]]) -> Iterator[Paragraph]:
        skipped = 0
        for event, element in events:
            name = local_name(element.tag)  # The strict and the transitional format differ in namespace.
            if event == "start":
                if skipped or name in _LEFT_OUT:
                    skipped += 1
                elif name == "p":
                    self._open.append(Paragraph())
                elif name == "r":
                    self._is_hidden = self._is_raised = False
                continue
            if skipped:
                skipped -= 1
                if not skipped and name in ("del", "moveFrom") and _is_in(element, "rPr", "pPr"):
                    self._open[-1].runs_on = True
            elif name == "p":
                yield from self._close()
            else:
                self._take(name, element)
            # Nothing is kept of the tree, which would be ten times the size of its XML.
            if (parent := element.getparent()) is not None and element.getprevious() is not None:
                del parent[0]
        yield Paragraph(self._unfinished)

    def _take(self, name: str, element: Element) -> None:
        paragraph = self._open[-1]
        if name == "t" or name in _CHARACTERS:
            text = _CHARACTERS.get(name) or element.text or ""
            if self._is_raised and text.strip() and _RAISED_MARKS.issuperset(text):
                text = _CALL + " " * text.endswith(" ")
            if not (self._is_hidden or True in self._in_field_code):
                paragraph.pieces.append(text)
        elif name in _PROPERTIES:
            paragraph.properties[name] = attribute(element, "val")
        elif name == "vanish":
            self._is_hidden = attribute(element, "val") not in ("0", "false", "off")
        elif name == "vertAlign":
            self._is_raised = attribute(element, "val") == "superscript"
        elif name in ("footnoteReference", "endnoteReference", "footnoteRef", "endnoteRef"):
            paragraph.pieces.append(_CALL)
            # The rest of the run may be a mark of the author's own.
            self._is_hidden = attribute(element, "customMarkFollows") in ("1", "true", "on")
        elif name == "fldChar":
            kind = attribute(element, "fldCharType")
            if kind != "begin":
                del self._in_field_code[-1:]
            if kind != "end":
                self._in_field_code.append(kind == "begin")

    def _close(self) -> Iterator[Paragraph]:
        paragraph = self._open.pop()
        finished = paragraph.boxes
        if paragraph.runs_on:
            self._unfinished += paragraph.pieces
        else:
            paragraph.pieces[:0], self._unfinished = self._unfinished, []
            paragraph.label = self._numbering.label(
                *map(paragraph.properties.get, ("pStyle", "numId", "ilvl"))
            )
            finished = [paragraph, *finished]
        if len(self._open) > 1:
            self._open[-1].boxes += finished
        else:
            yield from finished


def _is_in(element: Element, *names: str) -> bool:
    return all(
        local_name(parent.tag) == name for parent, name in zip(element.iterancestors(), names, strict=False)
    )
