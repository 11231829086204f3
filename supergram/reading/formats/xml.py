"""XML: Formex, Akoma Ntoso, a national schema, XHTML, or anything else as text by blocks."""

from collections.abc import Iterator

from supergram.model.errors import UnreadableError
from supergram.reading.citation import Citation
from supergram.reading.document import Document
from supergram.reading.formats.html import page_document
from supergram.reading.input_file import InputFile
from supergram.reading.markup.akoma_ntoso import read_akoma_ntoso
from supergram.reading.markup.dialect import ANY_XML
from supergram.reading.markup.formex import CHANGE_OPENS, is_formex, read_formex
from supergram.reading.markup.national import read_national, schema_of
from supergram.reading.markup.parsing import Element, local_name, parse_xml, read_markup

_TITLES = ("{*}title", "{*}Title", "{*}TITLE", "{*}ShortTitle", "{*}LongTitle")


def read(file: InputFile) -> Iterator[Document]:
    yield _document(_parse(read_markup(file.stream)), file)


def _parse(markup: bytes) -> Element:
    return parse_xml(markup, with_instructions=f"<?{CHANGE_OPENS}".encode() in markup)


def _document(root: Element, file: InputFile) -> Document:
    if root.tag == "html":
        return page_document(root, file)
    if local_name(root.tag) == "akomaNtoso":
        text, citation = read_akoma_ntoso(root)
    elif is_formex(root):
        text, citation = read_formex(root)
    elif schema := schema_of(root):
        text, citation = read_national(root, schema)
    else:
        text, citation = _read_any(root)
    if not text:
        raise UnreadableError("it is XML with no text between its tags. Export the text itself.")
    return citation.document(text, file)


def _read_any(root: Element) -> tuple[str, Citation]:
    heading = next(root.iterdescendants(*_TITLES), None)
    title = "" if heading is None else ANY_XML.title_of(heading).replace("\n", " ")
    return ANY_XML.read(root)[0], Citation(title or None)
