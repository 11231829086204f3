"""Akoma Ntoso, in any version or national profile."""

import datetime

from supergram.legal.structure import ANNEX, ARTICLE, POINT, QUOTATION, RECITAL, SECTION, TERM, Structure
from supergram.reading.citation import Citation, cite_act, iso_date
from supergram.reading.markup.dialect import Dialect
from supergram.reading.markup.parsing import Element
from supergram.reading.markup.rendering import BLOCK, INLINE, LABEL, SPACED, SUPERSCRIPT, rule_for, when
from supergram.reading.markup.tagging import block, inline, number

_HEADED = " annex article book chapter division part section subchapter subdivision subpart title tome "
_AKOMA_NTOSO = Dialect(
    rules={
        **rule_for("block blocklist br content heading li ol p table td th tr ul", BLOCK),
        **rule_for("a abbr b date i inline ins ref span sub term u", INLINE),
        **rule_for("docdate docnumber docpurpose docstage doctitle doctype eol eop shorttitle", SPACED),
        **rule_for("alinea clause indent item level paragraph point subclause subparagraph", block(POINT)),
        **rule_for("book chapter division part subchapter subdivision subpart title tome", block(POINT)),
        **rule_for("annex attachment", block(ANNEX)),
        **rule_for("embeddedstructure quotedstructure", block(QUOTATION)),
        "article": block(ARTICLE),
        "recital": block(RECITAL),
        # Where an act has articles, a section is a group of them.
        **rule_for("rule section", when("descendant::*[local-name() = 'article'][1]", BLOCK, block(SECTION))),
        "subsection": block(POINT),
        "def": inline(TERM),
        "num": when(f"contains('{_HEADED}', concat(' ', local-name(..), ' '))", number(BLOCK), number(LABEL)),
        "sup": SUPERSCRIPT,
    },
    notes=frozenset({"authorialnote"}),
    skipped=frozenset({"del", "meta", "noteref", "toc"}),
)
_PLACEHOLDER_YEARS = range(2999, datetime.MAXYEAR + 1)  # the schema demands a date even of a draft


def read_akoma_ntoso(root: Element) -> tuple[str, Citation]:
    citation = _cite_work(root).completed_by(_cite_preface(root))
    text, tags = _AKOMA_NTOSO.read(root)
    return text, citation._replace(structure=Structure(tags))


def _cite_work(root: Element) -> Citation:
    work = root.find("*/{*}meta/{*}identification/{*}FRBRWork")
    if work is None:
        return Citation()
    names = list(work.iterchildren("{*}FRBRuri", "{*}FRBRthis", "{*}FRBRalias"))
    # FRBRuri names the work, and FRBRthis only this part of it.
    values = [name.get("value", "") for name in sorted(names, key=lambda name: name.tag, reverse=True)]
    dated = root.find("*/{*}preface//{*}*[@date]")
    dated = work.find("{*}FRBRdate") if dated is None else dated
    date = None if dated is None else iso_date(dated.get("date"))
    return Citation(
        celex=next((name.get("value") for name in names if name.get("name", "").upper() == "CELEX"), None),
        eli=next((value for value in values if "/eli/" in f"/{value}"), None),
        date=None if date and date.year in _PLACEHOLDER_YEARS else date,
    )


def _cite_preface(root: Element) -> Citation:
    for path in ("*/{*}preface//{*}longTitle", "*/{*}preface//{*}docTitle/..", "*/{*}preface"):
        if (heading := root.find(path)) is not None:
            return cite_act(_AKOMA_NTOSO.title_of(heading))
    return Citation()
