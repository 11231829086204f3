"""The text of any HTML page."""

from lxml import etree

from supergram.reading.citation import Citation, iso_date
from supergram.reading.markup.parsing import Element
from supergram.reading.markup.rendering import (
    BLOCK,
    INLINE,
    NOTE_CALL,
    PREFORMATTED,
    SPACED,
    SUPERSCRIPT,
    render_html,
    rule_for,
    when,
)

# Anchors of footnotes and of the links back from them: EUR-Lex, Word, LibreOffice, Pandoc and MediaWiki.
_NOTE_ANCHORS = "ntr ntc E0 src.E footnote _ftn _edn sdfootnote fn cite_note cite_ref"
_IS_NOTE_CALL = (
    "starts-with(@href, '#') and string-length(translate(normalize-space(), '0123456789()[]* ', '')) < 3"
    " and ("
    + " or ".join(f"starts-with(@href, '#{anchor}')" for anchor in _NOTE_ANCHORS.split())
    + " or parent::sup or (sup and not(text())) or @role = 'doc-noteref')"
)
_RULES = {
    **rule_for(
        "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure "
        "footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p section summary table td th tr ul",
        BLOCK,
    ),
    **rule_for("audio canvas del iframe noframes noscript rp rt script style svg template title video", ""),
    **rule_for("button datalist dialog nav select textarea", SPACED.replace(INLINE, "")),
    **rule_for("img input label", SPACED),
    "a": when(_IS_NOTE_CALL, NOTE_CALL, INLINE),
    "pre": PREFORMATTED,
    "q": f"“{INLINE}”",
    "span": when("contains(@class, 'super')", SUPERSCRIPT, when("@class = 'num'", SPACED, INLINE)),
    "sup": SUPERSCRIPT,
}
_SURROUNDINGS = (
    "descendant::*[@hidden != 'until-found']",
    "descendant::*[@role[. = 'navigation' or . = 'banner' or . = 'contentinfo' or . = 'search']]",
    "descendant::*[@style[contains(., 'display:none') or contains(., 'display: none')]]",
    "descendant::header[not(ancestor::article or ancestor::main or ancestor::section or .//h1)]",
    "descendant::footer[not(ancestor::article or ancestor::main or ancestor::section)]",
)


def text_of(element: Element) -> str:
    return render_html(element, _RULES)


def read_page(root: Element) -> tuple[str, Citation]:
    for path in _SURROUNDINGS:
        for element in root.xpath(path):
            # A page may hide its whole body until a script has run.
            if element.tag != "body":
                element.clear(keep_tail=True)
    etree.strip_elements(root, "svg", with_tail=False)  # an icon has a title too
    title = root.xpath("normalize-space(descendant::title[1])") or root.xpath(
        "normalize-space(descendant::h1[1])"
    )
    return text_of(root), cite_metadata(root)._replace(title=" ".join(title.split()) or None)


def cite_metadata(root: Element) -> Citation:
    """What the page's ELI metadata says, which national gazettes carry as well as EUR-Lex."""
    for meta in root.iter("meta"):
        if meta.get("property") == "eli:date_document":
            return Citation(eli=meta.get("about"), date=iso_date(meta.get("content")))
    return Citation()
