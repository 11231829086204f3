"""The terms of a TBX file, of either version."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from supergram.model.errors import UnreadableError

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def tbx_terms(stream: BinaryIO) -> Iterator[tuple[str, str]]:
    """Each term, and its language code, which may be empty."""
    elements = etree.iterparse(
        stream,
        tag=("{*}term", "{*}termEntry", "{*}conceptEntry"),
        resolve_entities="internal",
        load_dtd=False,
    )
    try:
        for _, element in elements:
            if etree.QName(element).localname == "term":
                codes = (outer.get(XML_LANG) for outer in element.iterancestors("{*}langSet", "{*}langSec"))
                term = " ".join("".join(element.itertext()).split())
                yield term, next(codes, None) or ""
            else:
                element.clear()  # A whole termbase runs to gigabytes.
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"it is not well-formed TBX ({error.msg}). Export it again.") from error
