"""Akoma Ntoso, in any version or national profile."""

import datetime

from supergram.reading.citation import Citation, cite_act, iso_date
from supergram.reading.markup.dialect import Dialect
from supergram.reading.markup.parsing import Element
from supergram.reading.markup.rendering import BLOCK, INLINE, LABEL, SPACED, SUPERSCRIPT, rule_for, when

_HEADED = " annex article book chapter division part section subchapter subdivision subpart title tome "
_AKOMA_NTOSO = Dialect(
    rules={
        **rule_for(
            "block blocklist br content heading item li ol p quotedstructure table td th tr ul", BLOCK
        ),
        **rule_for("a abbr b date def i inline ins ref span sub term u", INLINE),
        **rule_for("docdate docnumber docpurpose docstage doctitle doctype eol eop shorttitle", SPACED),
        "num": when(f"contains('{_HEADED}', concat(' ', local-name(..), ' '))", BLOCK, LABEL),
        "sup": SUPERSCRIPT,
    },
    notes=frozenset({"authorialnote"}),
    skipped=frozenset({"del", "meta", "noteref", "toc"}),
)
_PLACEHOLDER_YEARS = range(2999, datetime.MAXYEAR + 1)  # the schema demands a date even of a draft


def read_akoma_ntoso(root: Element) -> tuple[str, Citation]:
    citation = _cite_work(root).completed_by(_cite_preface(root))
    return _AKOMA_NTOSO.text_of(root), citation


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
