"""TBX-Basic, in its 2008 form and in that of ISO 30042:2019, which differ in little but names."""

from typing import BinaryIO, NamedTuple

from lxml import etree

from supergram.model.errors import SupergramError
from supergram.reading.markup.parsing import XML_LANG
from supergram.termbase.exports.entries import Entry
from supergram.termbase.exports.glossary import Glossary, date_of, status_of, writable

_GENDERS = {"common": "other"}  # TBX-Basic has no value for it.


class _Dialect(NamedTuple):
    root: str
    attributes: dict[str, str]
    header: str
    concept: str
    language: str
    term: str
    doctype: str | None = None


_2008 = _Dialect(
    "martif",
    {},
    "martifHeader",
    "termEntry",
    "langSet",
    "tig",
    '<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">',
)
_V3 = _Dialect(
    "tbx",
    {"style": "dca", "xmlns": "urn:iso:std:iso:30042:ed-2"},
    "tbxHeader",
    "conceptEntry",
    "langSec",
    "termSec",
)


def write_tbx(glossary: Glossary, stream: BinaryIO) -> None:
    _write(glossary, stream, _2008)


def write_tbx3(glossary: Glossary, stream: BinaryIO) -> None:
    _write(glossary, stream, _V3)


def _write(glossary: Glossary, stream: BinaryIO, dialect: _Dialect) -> None:
    if not glossary.concepts:
        raise SupergramError("No term is selected, and a TBX file needs at least one.")
    attributes = {"type": "TBX-Basic", **dialect.attributes, XML_LANG: glossary.concepts[0][0].language}
    root = etree.Element(dialect.root, attributes)
    header = _add(root, dialect.header)
    _add(_add(_add(header, "fileDesc"), "sourceDesc"), "p", "Extracted by Supergram")
    if dialect is _2008:
        _add(_add(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
    body = _add(_add(root, "text"), "body")
    for name, concept in zip(glossary.ids, glossary.concepts, strict=True):
        element = _add(body, dialect.concept, id=name)
        if glossary.subject:
            _add(element, "descrip", glossary.subject, type="subjectField")
        for entry in concept:
            _add_language(
                etree.SubElement(element, dialect.language, {XML_LANG: entry.language}),
                entry,
                glossary,
                dialect,
            )
    root.getroottree().write(
        stream, encoding="UTF-8", xml_declaration=True, pretty_print=True, doctype=dialect.doctype
    )


def _add_language(section: etree._Element, entry: Entry, glossary: Glossary, dialect: _Dialect) -> None:
    def add_term(term: str, kind: str | None, status: str | None) -> etree._Element:
        _add(element := _add(section, dialect.term), "term", term)
        _add(element, "termNote", entry.part_of_speech, type="partOfSpeech")
        if entry.gender and term == entry.term:  # A synonym or an abbreviation may have another.
            _add(element, "termNote", _GENDERS.get(entry.gender, entry.gender), type="grammaticalGender")
        if kind:
            _add(element, "termNote", kind, type="termType")
        if status and entry.decision:
            _add(element, "termNote", f"{status}Term-admn-sts", type="administrativeStatus")
        if glossary.client:
            _add(element, "admin", glossary.client, type="customerSubset")
        return element

    for definition in entry.definitions:
        _add_cited(section, "definition", definition.text, glossary.cite(definition))
    kind = "abbreviation" if entry.expansions else "fullForm" if entry.abbreviations else None
    own = add_term(entry.term, kind, "preferred")
    if example := glossary.example(entry):
        _add_cited(own, "context", *example)
    _add(own, "note", status_of(entry))
    if entry.decision and entry.decision.note:
        _add(own, "note", entry.decision.note)
    made = _add(own, "transacGrp")
    _add(made, "transac", "modification" if entry.decision else "origination", type="transactionType")
    if entry.decision and entry.decision.reviewer:
        _add(made, "transacNote", entry.decision.reviewer, type="responsibility")
    _add(made, "date", date_of(entry).isoformat())
    written = {entry.term}
    for kind, status, forms in (
        (None, "deprecated", entry.deprecated),
        ("variant", "admitted", entry.variants),
        ("abbreviation", "admitted", entry.abbreviations),
        ("fullForm", "admitted", entry.expansions),
        (None, "admitted", entry.synonyms),
    ):
        for form in forms:
            if form not in written:
                written.add(form)
                add_term(form, kind, status)


def _add_cited(parent: etree._Element, kind: str, text: str, source: str) -> None:
    group = _add(parent, "descripGrp")
    _add(group, "descrip", text, type=kind)
    _add(group, "admin", source, type="source")


def _add(parent: etree._Element, tag: str, text: str | None = None, **attributes: str) -> etree._Element:
    element = etree.SubElement(parent, tag, attributes)
    element.text = text and writable(text)
    return element
