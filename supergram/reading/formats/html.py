"""HTML and XHTML: an act from EUR-Lex, or any other page."""

import re
from collections.abc import Iterator

from supergram.model.errors import UnreadableError
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.markup.eurlex import read_act
from supergram.reading.markup.parsing import Element, parse_html, read_markup
from supergram.reading.markup.web_page import read_page

# HTML may leave its end tags out, but XHTML and EUR-Lex never do, so there a missing one means a cut.
_ALWAYS_CLOSED = re.compile(
    rb'\A<\?xml|<html xmlns="http://www.w3.org/1999/xhtml"|<title>EUR-Lex - |<p class="Emission"'
)
_EURLEX_FRAGMENT = b'<div id="text" class="panel-body">'
_END_OF_PAGE = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)


def read(file: InputFile) -> Iterator[Document]:
    yield page_document(_parse(read_markup(file.stream)), file)


def page_document(root: Element, file: InputFile) -> Document:
    text, citation = read_act(root) or read_page(root)
    if not text:
        raise UnreadableError("it is a page with no text. If a script fills it, save it from a browser.")
    return citation.document(text, file)


def _parse(markup: bytes) -> Element:
    root = parse_html(markup)
    if _is_cut_short(markup):
        raise UnreadableError("it is cut short: the page has no end. Download it again.")
    return root


def _is_cut_short(markup: bytes) -> bool:
    if markup.startswith(_EURLEX_FRAGMENT):
        return markup.count(b"<div") > markup.count(b"</div>")
    is_closed = markup.rfind(b"</html>") >= 0 or _END_OF_PAGE.search(markup)
    return not is_closed and b"<html" in markup and bool(_ALWAYS_CLOSED.search(markup))
