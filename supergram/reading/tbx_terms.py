"""The terms of a TBX file, of either version."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from supergram.model.errors import UnreadableError

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_STATUS_NOTES = ("administrativeStatus", "normativeAuthorization", "usageStatus")


def tbx_terms(stream: BinaryIO) -> Iterator[tuple[str, str, str]]:
    """Each term, its language code and its status. The last two may be empty."""
    entries = etree.iterparse(
        stream, tag=("{*}termEntry", "{*}conceptEntry"), resolve_entities="internal", load_dtd=False
    )
    try:
        for _, entry in entries:
            for term in entry.iter("{*}term"):
                codes = (outer.get(XML_LANG) for outer in term.iterancestors("{*}langSet", "{*}langSec"))
                yield " ".join("".join(term.itertext()).split()), next(codes, None) or "", _status(term)
            entry.clear()  # A whole termbase runs to gigabytes.
            while entry.getprevious() is not None and entry.getparent() is not None:
                del entry.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"it is not well-formed TBX ({error.msg}). Export it again.") from error


def _status(term: etree._Element) -> str:
    """It is a note of that type or, in the DCT style, an element of that name."""
    notes = (note for beside in term.itersiblings("{*}*") for note in beside.iter("{*}*"))
    found = (n.text for n in notes if n.get("type", etree.QName(n).localname) in _STATUS_NOTES)
    return next(found, None) or ""
