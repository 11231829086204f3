"""The terms of a TBX file, of either version."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from lxml import etree

from supergram.model.errors import UnreadableError
from supergram.reading.markup.parsing import XML_LANG, Element, discard, local_name

_STATUS_NOTES = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_LANGUAGES = ("{*}langSet", "{*}langSec")


class TbxTerm(NamedTuple):
    """`concept` counts the entries from 1. Any of the texts may be empty."""

    term: str
    language: str
    status: str
    definition: str
    concept: int


def tbx_terms(stream: BinaryIO) -> Iterator[TbxTerm]:
    entries = etree.iterparse(
        stream, tag=("{*}termEntry", "{*}conceptEntry"), resolve_entities="internal", load_dtd=False
    )
    try:
        for number, (_, entry) in enumerate(entries, 1):
            yield from _terms(entry, number)
            discard(entry)  # A whole termbase runs to gigabytes.
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"it is not well-formed TBX ({error.msg}). Export it again.") from error


def _terms(entry: Element, number: int) -> Iterator[TbxTerm]:
    """A definition of the whole entry is in its first language, unless it says otherwise."""
    terms = [(term, _language(term)) for term in entry.iter("{*}term")]
    definitions: dict[str, str] = {}
    for note in entry.iter("{*}descrip", "{*}definition") if terms else ():
        if note.get("type", "definition") == "definition":
            definitions.setdefault(note.get(XML_LANG) or _language(note) or terms[0][1], _text(note))
    for term, language in terms:
        yield TbxTerm(_text(term), language, _status(term), definitions.get(language, ""), number)


def _language(element: Element) -> str:
    return next((outer.get(XML_LANG) for outer in element.iterancestors(*_LANGUAGES)), None) or ""


def _text(element: Element) -> str:
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def _status(term: Element) -> str:
    """It is a note of that type or, in the DCT style, an element of that name."""
    notes = (note for beside in term.itersiblings("{*}*") for note in beside.iter("{*}*"))
    found = (n.text for n in notes if (n.get("type") or local_name(n.tag)) in _STATUS_NOTES)
    return next(found, None) or ""
