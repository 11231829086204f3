"""EUR-Lex's layouts: old plain, Official Journal, consolidated and proposal, bare or inside the portal."""

import re
from itertools import islice, takewhile

from supergram.legal.celex import celex_in
from supergram.legal.structure import NOTE, Structure, Tag
from supergram.model.errors import UnreadableError
from supergram.reading.citation import Citation, cite_act, iso_date
from supergram.reading.markup.parsing import Element
from supergram.reading.markup.plain_layout import mend
from supergram.reading.markup.web_page import cite_metadata, text_of

_OPENING_PARAGRAPHS = 30
_JOURNAL_TITLE = ("doc-ti", "oj-doc-ti")
_PROPOSAL_TITLE = ("Statut", "Typedudocument_cp", "Titreobjet_cp")
_IS_MASTHEAD = "descendant::p[position() < 5][starts-with(@class, 'hd-') or starts-with(@class, 'oj-hd-')]"
_FOOTNOTES = "descendant::p[a[1][starts-with(@href, '#src.') or starts-with(@href, '#ntc')]]"
_VERSION = re.compile(r"0?(\d{4}[A-Z]{1,2}\d{4}(?:\(\d\d\))?) — [A-Z]{2} — (\d\d)\.(\d\d)\.(\d{4}) — \d")
_NUMERIC_DATE = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")
_COLOPHON = re.compile(r"\nELI ?: (http\S+)\nISSN .*")
_CANONICAL_ELI = re.compile(r"eur-lex\.europa\.eu(/eli/.+?)(?:/[a-z]{3})?$")


def read_act(root: Element) -> tuple[str, Citation] | None:
    """The act on a page, or None where the page is not from EUR-Lex."""
    divisions = {division.get("id"): division for division in root.iter("div")}
    frame = next((divisions[name] for name in ("textTabContent", "docHtml") if name in divisions), root)
    opening = list(islice(frame.iter("p"), _OPENING_PARAGRAPHS))
    page_title = root.findtext("head/title", "").strip()
    from_portal = page_title.startswith("EUR-Lex - ")
    if frame is not root:
        for link in frame.xpath("div/div/a[@class = 'linkToTop']"):
            link.clear(keep_tail=True)
    act: tuple[str, Citation] | None
    if "TexteOnly" in divisions:
        act = _old_plain(root.findall(".//div[@id='TexteOnly']"))
    else:
        act = _consolidated(frame, opening) or _journal(frame, opening) or _proposal(frame, opening)
    if not act and frame is not root:
        act = text_of(frame), Citation(root.xpath("normalize-space(//p[@id = 'originalTitle'])") or None)
    if not act and not (from_portal and "MainContent" in divisions):
        return None
    if not act or not act[0]:
        raise UnreadableError(
            "it is a EUR-Lex page without the text of an act. Download the act in a language and a format "
            "that the page offers."
        )
    stated = cite_metadata(root)._replace(celex=celex_in(page_title) if from_portal else None)
    more = Citation(eli=_canonical_eli(root), structure=_footnotes(frame, act[0]))
    return act[0], stated.completed_by(act[1]).completed_by(more)


def _footnotes(frame: Element, text: str) -> Structure | None:
    """They follow the last article or annex, and are no part of it."""
    tags, end = [], len(text)
    for note in reversed(frame.xpath(_FOOTNOTES)):
        if (own := text_of(note)) and (start := text.rfind(own, 0, end)) >= 0:
            tags.append(Tag(NOTE, "", end := start, start + len(own) + 1))
    return Structure(tuple(reversed(tags))) if tags else None


def _old_plain(parts: list[Element]) -> tuple[str, Citation]:
    heading = parts[0].xpath("preceding-sibling::p/strong")
    stated = Citation(celex=celex_in(parts[0].xpath("string(preceding-sibling::h1)")))
    text = "\n".join(filter(None, (mend(text_of(part)) for part in parts)))
    return text, stated.completed_by(_cite(heading[:1]))


def _consolidated(frame: Element, opening: list[Element]) -> tuple[str, Citation] | None:
    """Found by its first line, as the oldest pages have no classes. A rule ends the cover."""
    version = _VERSION.match(text_of(opening[0])) if opening and "—" in (opening[0].text or "") else None
    cover = next(opening[0].itersiblings("table"), None) if version else None
    if version is None or cover is None:
        return None
    number, day, month, year = version.groups()
    stated = Citation(celex=f"0{number}-{year}{month}{day}", date=iso_date(year + month + day))
    citation = stated.completed_by(_cite(cover.xpath("descendant::td[2]//p")))
    rule = next(cover.itersiblings("hr"), None)
    if rule is None and not frame.xpath("contains(., '▼')"):
        raise UnreadableError(
            "it is only the cover of a consolidated text, with no act, as when the act has been repealed. "
            "Download an earlier version."
        )
    for element in (cover if rule is None else rule).itersiblings(preceding=True):
        element.clear()
    return text_of(frame), citation


def _journal(frame: Element, opening: list[Element]) -> tuple[str, Citation] | None:
    first = next((paragraph for paragraph in opening if paragraph.get("class") in _JOURNAL_TITLE), None)
    if first is None:
        return None
    rest = takewhile(lambda sibling: sibling.get("class") in _JOURNAL_TITLE, first.itersiblings())
    citation = _cite([first, *rest])
    for rule in list(frame.iter("hr")):
        for neighbour in (rule.getprevious(), rule.getnext()):
            if neighbour is not None and neighbour.tag == "table" and neighbour.xpath(_IS_MASTHEAD):
                neighbour.clear(keep_tail=True)
    text = text_of(frame)
    colophon = _COLOPHON.search(text)
    if colophon:
        return text.replace(colophon[0], ""), citation._replace(eli=colophon[1])
    return text, citation


def _proposal(frame: Element, opening: list[Element]) -> tuple[str, Citation] | None:
    by_class = {paragraph.get("class"): paragraph for paragraph in reversed(opening)}
    if "Emission" not in by_class:
        return None
    title = _cite([by_class[name] for name in _PROPOSAL_TITLE if name in by_class]).title
    issued = _NUMERIC_DATE.search(text_of(by_class["Emission"]))
    date = iso_date(f"{issued[3]}-{issued[2]:0>2}-{issued[1]:0>2}") if issued else None
    return text_of(frame), Citation(title, date=date)


def _cite(heading: list[Element]) -> Citation:
    return cite_act("\n".join(filter(None, map(text_of, heading))))


def _canonical_eli(root: Element) -> str | None:
    match = _CANONICAL_ELI.search(root.xpath("string(head/link[@rel = 'canonical']/@href)"))
    return f"http://data.europa.eu{match[1]}" if match else None
