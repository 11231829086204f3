"""The paragraphs of one part of a DOCX file, as they read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from supergram.reading.markup.parsing import Element, local_name
from supergram.reading.symbol_font import SYMBOL_FONT
from supergram.reading.word.automatic_numbers import Numbering
from supergram.reading.word.package import attribute, is_on
from supergram.reading.word.styles import Styles

# A fallback repeats a text box for old programs, and `rt` is a pronunciation guide.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "tblPrChange", "tabs", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SCOPES = frozenset({"p", "r", "tbl", "sdt"})
_PROPERTIES = frozenset({"pStyle", "numId", "ilvl"})
_RAISED_MARKS = frozenset("0123456789*†‡,() ")
_CALL = "\uffff"
_TEXT = frozenset({"t", "sym", *_CHARACTERS})
_SYMBOL_CODE = re.compile("[0-9A-Fa-f]{1,4}")
_PICTURE_FONT = re.compile("dings|dingbats|marlett", re.IGNORECASE)
_PRIVATE_USE = re.compile("[\ud800-\uf8ff]")


@dataclass(slots=True)
class Paragraph:
    pieces: list[str] = field(default_factory=list)
    properties: dict[str, str | None] = field(default_factory=dict)
    boxes: list["Paragraph"] = field(default_factory=list)
    label: str = ""
    runs_on: bool = False  # Its end was deleted.
    embedded: str | None = None  # the id of a link to a file that stands in its place

    @property
    def text(self) -> str:
        text = "".join(self.pieces)
        for call in (f" ({_CALL})", f"\xa0({_CALL})", f"({_CALL})", f"[{_CALL}]", _CALL):
            text = text.replace(call, "")
        return text


@dataclass(slots=True)
class _Run:
    style: str | None = None
    font: str | None = None
    is_hidden: bool | None = None  # None leaves it to the styles.
    is_raised: bool = False


class Story:
    def __init__(self, numbering: Numbering, styles: Styles) -> None:
        self._numbering = numbering
        self._styles = styles
        self._open = [Paragraph()]  # A text box puts paragraphs inside a paragraph.
        self._unfinished: list[str] = []
        self._in_field_code: list[bool] = []
        self._run = _Run()  # or the mark that ends a paragraph
        self._outer_runs: list[_Run] = []
        self._table_styles: list[str | None] = [None]
        self._shows_prompt = [False]  # for each open content control

    def paragraphs(self, events: Iterable[tuple[str, Element]]) -> Iterator[Paragraph]:
        skipped = 0
        for event, element in events:
            name = local_name(element.tag)  # The strict and the transitional format differ in namespace.
            if event == "start":
                if skipped or name in _LEFT_OUT:
                    skipped += 1
                elif name in _SCOPES:
                    self._enter(name)
                continue
            if skipped:
                skipped -= 1
                if not skipped and name in ("del", "moveFrom") and _is_in(element, "rPr", "pPr"):
                    self._open[-1].runs_on = True
            elif name == "p":
                yield from self._close()
            elif name == "altChunk":
                link = next((value for key, value in element.items() if local_name(key) == "id"), "")
                if not self._shows_prompt[-1]:
                    yield from self._placed([Paragraph(embedded=link)])
            else:
                self._take(name, element)
            # Nothing is kept of the tree, which would be ten times the size of its XML.
            if (parent := element.getparent()) is not None and element.getprevious() is not None:
                del parent[0]
        yield Paragraph(self._unfinished)

    def _enter(self, name: str) -> None:
        if name == "tbl":
            self._table_styles.append(self._styles.default("table"))
        elif name == "sdt":
            self._shows_prompt.append(self._shows_prompt[-1])
        else:
            self._outer_runs.append(self._run)
            self._run = _Run()
            if name == "p":
                self._open.append(Paragraph(properties={"pStyle": self._styles.default("paragraph")}))

    def _take(self, name: str, element: Element) -> None:
        paragraph, run = self._open[-1], self._run
        if name == "r":
            self._run = self._outer_runs.pop()
        elif name in _TEXT:
            if not (self._is_hidden(paragraph) or True in self._in_field_code):
                paragraph.pieces.append(self._text(name, element))
        elif name in _PROPERTIES:
            paragraph.properties[name] = attribute(element, "val")
        elif name == "rStyle":
            run.style = attribute(element, "val")
        elif name == "rFonts":
            run.font = attribute(element, "ascii")
        elif name == "vanish":
            run.is_hidden = is_on(attribute(element, "val"))
        elif name == "vertAlign":
            run.is_raised = attribute(element, "val") == "superscript"
        elif name == "tblStyle":
            self._table_styles[-1] = attribute(element, "val")
        elif name == "showingPlcHdr":
            self._shows_prompt[-1] |= is_on(attribute(element, "val"))
        elif name in ("tbl", "sdt"):
            (self._table_styles if name == "tbl" else self._shows_prompt).pop()
        elif name in ("footnoteReference", "endnoteReference", "footnoteRef", "endnoteRef"):
            paragraph.pieces.append(_CALL)
            # The rest of the run may be a mark of the author's own.
            if attribute(element, "customMarkFollows") in ("1", "true", "on"):
                run.is_hidden = True
        elif name == "fldChar":
            kind = attribute(element, "fldCharType")
            if kind != "begin":
                del self._in_field_code[-1:]
            if kind != "end":
                self._in_field_code.append(kind == "begin")

    def _is_hidden(self, paragraph: Paragraph) -> bool:
        if self._shows_prompt[-1]:
            return True
        if self._run.is_hidden is not None:
            return self._run.is_hidden
        return self._styles.hide(self._table_styles[-1], paragraph.properties.get("pStyle"), self._run.style)

    def _text(self, name: str, element: Element) -> str:
        if name == "sym":
            code = attribute(element, "char") or ""
            font = attribute(element, "font") or self._run.font
            text = _in_font(chr(int(code, 16)), font) if _SYMBOL_CODE.fullmatch(code) else "\ufffd"
        elif name == "t":
            font = self._run.font or self._styles.font(
                self._open[-1].properties.get("pStyle"), self._run.style
            )
            text = _in_font(element.text or "", font)
        else:
            text = _CHARACTERS[name]
        if self._run.is_raised and text.strip() and _RAISED_MARKS.issuperset(text):
            return _CALL + " " * text.endswith(" ")
        return text

    def _close(self) -> Iterator[Paragraph]:
        paragraph = self._open.pop()
        is_hidden = self._is_hidden(paragraph)
        self._run = self._outer_runs.pop()
        finished = paragraph.boxes
        if paragraph.runs_on:
            self._unfinished += paragraph.pieces
        else:
            paragraph.pieces[:0], self._unfinished = self._unfinished, []
            paragraph.label = self._numbering.label(
                *map(paragraph.properties.get, ("pStyle", "numId", "ilvl"))
            )
            if is_hidden and not paragraph.pieces:
                paragraph.label = ""
            finished = [paragraph, *finished]
        yield from self._placed(finished)

    def _placed(self, finished: list[Paragraph]) -> Iterator[Paragraph]:
        if len(self._open) > 1:
            self._open[-1].boxes += finished
        else:
            yield from finished


def _in_font(text: str, font: str | None) -> str:
    """What the font draws for these characters. A tick box or a pointing hand is only a bullet."""
    if font == "Symbol":
        text = text.translate(SYMBOL_FONT)
    elif font and _PICTURE_FONT.search(font):
        return re.sub(r"\S", "•", text)
    return text if text.isascii() else _PRIVATE_USE.sub("\ufffd", text)


def _is_in(element: Element, *names: str) -> bool:
    return all(
        local_name(parent.tag) == name for parent, name in zip(element.iterancestors(), names, strict=False)
    )
