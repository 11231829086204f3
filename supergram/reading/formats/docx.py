"""DOCX: the body with its tables and text boxes, then the footnotes and endnotes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.containers import ZIP_SIGNATURE
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.label_styles import HEADING
from supergram.reading.limits import read_whole
from supergram.reading.title_page import cite
from supergram.reading.word.automatic_numbers import Numbering
from supergram.reading.word.embedded import embedded_text
from supergram.reading.word.package import Package
from supergram.reading.word.story import Paragraph, Story
from supergram.reading.word.styles import Styles

_NAMED_LOSSES = 3


@dataclass
class _Content:
    lines: list[str] = field(default_factory=list)
    title: str | None = None
    losses: list[str] = field(default_factory=list)


def read(file: InputFile) -> Iterator[Document | Rejection]:
    package = Package(read_whole(file.stream))
    content = _content(package)
    losses = content.losses and f"some embedded text cannot be read: {_listed(content.losses)}."
    way_out = "Open it in Word and save it again."
    if not (text := "\n".join(content.lines)):
        if losses:
            raise UnreadableError(f"{losses} {way_out}")
        raise UnreadableError("it has no text. If its pages are pictures, run OCR on them first.")
    yield cite(text, content.title, package.tree("core-properties").findtext("{*}title")).document(text, file)
    if losses:
        yield Rejection(file.source, f"{losses} The rest was read. {way_out}")


def _listed(losses: list[str]) -> str:
    rest = len(losses) - _NAMED_LOSSES
    return ", ".join(losses[:_NAMED_LOSSES]) + f" and {rest} more" * (rest > 0)


def _content(package: Package) -> _Content:
    styles = Styles(package.tree("styles"))
    numbering = Numbering(package.tree("numbering"), styles)
    content = _Content()
    for part in ("officeDocument", "footnotes", "endnotes"):
        for paragraph in Story(numbering, styles).paragraphs(package.events(part)):
            if paragraph.embedded is not None:
                _embed(package, package.target(part, paragraph.embedded), content)
            content.lines += _lines(paragraph)
            if not content.title and paragraph.properties.get("pStyle") in styles.titles:
                content.title = paragraph.text
    return content


def _embed(package: Package, path: str, content: _Content) -> None:
    try:
        data = package.content(path)
        if data.startswith(ZIP_SIGNATURE):
            inner = _content(Package(data, package))
            content.lines += inner.lines
            content.losses += inner.losses
        else:
            lines = embedded_text(data, path, package.content_type(path)).splitlines()
            content.lines += filter(None, map(str.strip, lines))
    except UnreadableError as error:
        if package.is_too_large:
            raise
        cause = str(error).partition(". ")[0].removesuffix(".")  # Its advice is for a file on its own.
        content.losses.append(f"{path} ({cause})")


def _lines(paragraph: Paragraph) -> list[str]:
    text = paragraph.text
    # A tab after a label is only a space, but between words it parts columns.
    label, tab, rest = text.lstrip("\t ").partition("\t")
    if tab and len(label.split()) == 1 and not label.isalpha():
        text = f"{label} {rest.lstrip()}"
    after_label = "\n" if HEADING.fullmatch(paragraph.label.strip()) else " "
    lines = f"{paragraph.label}{after_label}{text}".replace("\t", "\n").split("\n")
    return [line for line in map(str.strip, lines) if line]
