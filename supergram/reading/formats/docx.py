"""DOCX: the body with its tables and text boxes, then the footnotes and endnotes."""

from collections.abc import Iterator

from supergram.errors import UnreadableError
from supergram.reading.document import Document
from supergram.reading.formats import InputFile
from supergram.reading.labels import HEADING
from supergram.reading.limits import read_whole
from supergram.reading.title_page import cite
from supergram.reading.word.numbering import Numbering
from supergram.reading.word.package import Package, attribute, setting
from supergram.reading.word.story import Paragraph, Story


def read(file: InputFile) -> Iterator[Document]:
    package = Package(read_whole(file.stream))
    styles = package.tree("styles")
    numbering = Numbering(package.tree("numbering"), styles)
    # A style's id is in the author's language, but its name is always English.
    title_styles = {attribute(one, "styleId") for one in styles if setting(one, "name") == "Title"}
    lines: list[str] = []
    title = None
    for part in ("officeDocument", "footnotes", "endnotes"):
        for paragraph in Story(numbering).paragraphs(package.events(part)):
            lines += _lines(paragraph)
            if not title and paragraph.properties.get("pStyle") in title_styles:
                title = paragraph.text
    if not (text := "\n".join(lines)):
        raise UnreadableError("it has no text. If its pages are pictures, run OCR on them first.")
    yield cite(text, title, package.tree("core-properties").findtext("{*}title")).document(text, file)


def _lines(paragraph: Paragraph) -> list[str]:
    text = paragraph.text
    # A tab after a label is only a space, but between words it parts columns.
    label, tab, rest = text.lstrip("\t ").partition("\t")
    if tab and len(label.split()) == 1 and not label.isalpha():
        text = f"{label} {rest.lstrip()}"
    after_label = "\n" if HEADING.fullmatch(paragraph.label.strip()) else " "
    lines = f"{paragraph.label}{after_label}{text}".replace("\t", "\n").split("\n")
    return [line for line in map(str.strip, lines) if line]
