"""Formex 4, the XML of the Official Journal of the European Union."""

import re

from lxml import etree

from supergram.legal.structure import ANNEX, ARTICLE, NOTE, POINT, QUOTATION, RECITAL, STRESS, Structure
from supergram.model.errors import UnreadableError
from supergram.reading.citation import Citation, cite_act, iso_date
from supergram.reading.markup.dialect import Dialect
from supergram.reading.markup.parsing import Element, local_name
from supergram.reading.markup.rendering import BLOCK, INLINE, LABEL, SPACED, SUPERSCRIPT, rule_for, when
from supergram.reading.markup.tagging import block, inline, number

# A consolidated text marks each change with a pair of processing instructions.
CHANGE_OPENS, _CHANGE_CLOSES = "CLG.MDFO", "CLG.MDFC"
_REPEALED = "repealed-element"
_TELLING_CHILDREN = ("BIB.INSTANCE", "BIB.DOC", "CONS.DOC", "ENACTING.TERMS")
_INDEX_ROOTS = ("DOC", "PUBLICATION")
_PRINTABLE_CODE = re.compile(r"(?!00[01])[0-9A-C][0-9A-F]{3}", re.IGNORECASE)
_SEPARATOR = when("../../@SEPARATOR = '–'", " –", '<xsl:value-of select="../../@SEPARATOR"/>')
_FORMEX = Dialect(
    rules={
        **rule_for("alinea cell dlist item list p row sti sti.art tbl txt", BLOCK),
        **rule_for("date ft link quot.end quot.start ref.doc ref.doc.oj", INLINE),
        **rule_for("dlist.item gr.seq parag", block(POINT)),
        **rule_for("annex cons.annex", block(ANNEX)),
        **rule_for("no.gr.seq no.p no.parag", number(LABEL)),
        **rule_for("gr.annotation gr.notes", block(NOTE)),
        "article": block(ARTICLE),
        "consid": block(RECITAL),
        "np": when("parent::*[local-name() = 'CONSID']", BLOCK, block(POINT)),
        "ti.art": number(BLOCK),
        "ti": when("../parent::*[contains('GR.SEQ CONS.ANNEX', local-name())]", number(BLOCK), BLOCK),
        "quot.s": block(QUOTATION),
        "prefix": number(SPACED),
        "term": inline(STRESS, f"<xsl:text> </xsl:text>{INLINE}") + _SEPARATOR,
        "definition": SPACED,
        "ht": when("@TYPE = 'SUP'", SUPERSCRIPT, INLINE),
    },
    notes=frozenset({"note"}),
    skipped=frozenset(
        {"bib.data", "bib.doc", "bib.instance", "fam.comp", "gr.corrig", "info.consleg", "info.prod", "toc"}
    ),
    among_words=INLINE,  # Such as the parts of a formula
)


def is_formex(root: Element) -> bool:
    names_schema = any("formex" in value for value in root.attrib.values())
    return names_schema or any(root.find(f"{{*}}{name}") is not None for name in _TELLING_CHILDREN)


def read_formex(root: Element) -> tuple[str, Citation]:
    if local_name(root.tag) in _INDEX_ROOTS:
        raise UnreadableError("it is a Formex index, with no act. Read the files that it lists instead.")
    _remove_repealed(root)
    for mark in root.iter("{*}QUOT.START", "{*}QUOT.END"):
        code = mark.get("CODE", "")
        mark.text = chr(int(code, 16)) if _PRINTABLE_CODE.fullmatch(code) else '"'
    for highlight in root.iter("{*}HT"):
        if highlight.get("TYPE") == "UC" and highlight.text:
            highlight.text = highlight.text.upper()
    citation = _cite(root)
    text, tags = _FORMEX.read(root)
    return text, citation._replace(structure=Structure(tags))


def _remove_repealed(root: Element) -> None:
    """What was deleted is still in the file, between two marks that need not have the same parent."""
    if next(root.iter(etree.PI), None) is None:
        return
    deletions: set[str | None] = set()
    last_live = 0  # the last step that was outside every deletion
    starts = []
    for step, (event, node) in enumerate(etree.iterwalk(root, ("start", "end", "pi")), 1):
        if event == "start":
            starts.append(step)
        elif event == "end":
            if starts.pop() > last_live:
                node.tag = _REPEALED
        elif node.target == CHANGE_OPENS and node.get("ACTION") == "DELETED":
            deletions.add(node.get("ID"))
        elif node.target == _CHANGE_CLOSES:
            deletions.discard(node.get("IDREF"))
        if not deletions:
            last_live = step
        elif event == "start":
            node.text = None
        else:
            node.tail = None
    if deletions:
        raise UnreadableError("it marks where a repealed passage begins, but not its end. Download it again.")
    etree.strip_elements(root, _REPEALED, etree.PI, with_tail=False)


def _cite(root: Element) -> Citation:
    act = next(root.iterchildren("{*}CONS.DOC"), root)
    title = act.find("{*}TITLE")
    titled = Citation() if title is None else cite_act(_FORMEX.title_of(title))
    if local_name(root.tag) == "ANNEX":  # Its title may name any act, such as one that it amends.
        titled = Citation(titled.title)
    version = root.find("{*}INFO.CONSLEG")
    if version is not None:
        number, start = version.get("CONSLEG.REF"), iso_date(version.get("START.DATE"))
        return titled._replace(celex=f"0{number}-{start:%Y%m%d}" if number and start else None, date=start)
    date = act.find("{*}BIB.INSTANCE/{*}DATE")
    return Citation(
        celex=act.findtext("{*}BIB.INSTANCE/{*}NO.CELEX"),
        eli=act.findtext("{*}BIB.INSTANCE/{*}NO.ELI"),
        date=None if date is None else iso_date(date.get("ISO")),
    ).completed_by(titled)
