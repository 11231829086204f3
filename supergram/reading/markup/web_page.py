"""The text of any HTML page."""

import re
from collections.abc import Iterable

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

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt")
# Anchors of footnotes and of the links back from them: EUR-Lex, Word, LibreOffice, Pandoc and MediaWiki.
_NOTE_ANCHORS = "ntr ntc E0 src.E footnote _ftn _edn sdfootnote fn cite_note cite_ref"
_IS_NOTE_CALL = (
    "starts-with(@href, '#') and string-length(translate(normalize-space(), '0123456789()[]* ', '')) < 3"
    " and ("
    + " or ".join(f"starts-with(@href, '#{anchor}')" for anchor in _NOTE_ANCHORS.split())
    + " or parent::sup or (sup and not(text())) or @role = 'doc-noteref')"
)
# A button that stands alone is a command. In a heading, in a sentence or over a folded answer, it is text.
_IS_WORDING = (
    "not(@aria-haspopup[. != 'false']) and (@aria-expanded or @data-toggle = 'collapse'"
    " or @data-bs-toggle = 'collapse' or contains(@class, 'accordion') or contains(@class, 'collapsible') or "
    + " or ".join(f"ancestor::{tag}" for tag in (*_HEADINGS, "summary", "th"))
    + ")"
)
_IS_AMONG_WORDS = " or ".join(
    f"{side}-sibling::node()[1]/self::text()[normalize-space()]" for side in ("preceding", "following")
)
_BEFORE_PUNCTUATION = "contains('.,;:)?!', substring(concat(following-sibling::node()[1], ' '), 1, 1))"
_GAP = SPACED.replace(INLINE, "")
_RULES = {
    **rule_for(
        "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure "
        "footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p section summary table td th tr ul",
        BLOCK,
    ),
    **rule_for("audio canvas del iframe noframes noscript rp rt script style svg template title video", ""),
    **rule_for("datalist dialog nav select textarea", _GAP),
    **rule_for("img input label", SPACED),
    "a": when(_IS_NOTE_CALL, NOTE_CALL, INLINE),
    "button": when(
        _IS_AMONG_WORDS, when(_BEFORE_PUNCTUATION, _GAP + INLINE, SPACED), when(_IS_WORDING, BLOCK, _GAP)
    ),
    "pre": PREFORMATTED,
    "q": f"“{INLINE}”",
    "span": when("contains(@class, 'super')", SUPERSCRIPT, when("@class = 'num'", SPACED, INLINE)),
    "sup": SUPERSCRIPT,
}
_SURROUNDINGS = (
    "descendant::*[@role[. = 'navigation' or . = 'banner' or . = 'contentinfo' or . = 'search']]",
    "descendant::header[not(ancestor::article or ancestor::main or ancestor::section or .//h1)]",
    "descendant::footer[not(ancestor::article or ancestor::main or ancestor::section)]",
)
_HIDDEN = (
    "descendant::*[@hidden != 'until-found']",
    "descendant::*[@style[contains(., 'display:none') or contains(., 'display: none')]]",
)
_CONTROLLED_IDS = tuple(
    f"descendant::*/@{name}[not(../@aria-haspopup[. != 'false'])]"
    for name in ("aria-controls", "data-target", "data-bs-target", "href[starts-with(., '#')]")
)
_PANEL = re.compile("accordion|answer|faq|tab-?pane", re.IGNORECASE)
_OVERLAY = re.compile("alert|consent|cookie|dialog|dropdown|menu|modal|popup|tooltip", re.IGNORECASE)


def text_of(element: Element) -> str:
    return render_html(element, _RULES)


def read_page(root: Element) -> tuple[str, Citation]:
    _clear(element for path in _SURROUNDINGS for element in root.xpath(path))
    if hidden := [element for path in _HIDDEN for element in root.xpath(path)]:
        ids = {
            name.lstrip("#") for path in _CONTROLLED_IDS for one in root.xpath(path) for name in one.split()
        }
        _clear([element for element in hidden if not _is_folded(element, ids)])
    etree.strip_elements(root, "svg", with_tail=False)  # an icon has a title too
    title = root.xpath("normalize-space(descendant::title[1])") or root.xpath(
        "normalize-space(descendant::h1[1])"
    )
    return text_of(root), cite_metadata(root)._replace(title=" ".join(title.split()) or None)


def _clear(elements: Iterable[Element]) -> None:
    for element in elements:
        if element.tag != "body":  # A page may hide its whole body until a script has run.
            element.clear(keep_tail=True)


def _is_folded(element: Element, controlled_ids: set[str]) -> bool:
    """Whether a click shows a hidden element as part of the text: an answer or a tab, but no menu."""
    kind = f"{element.get('role', '')} {element.get('class', '')}"
    if _PANEL.search(kind):
        return True
    if _OVERLAY.search(kind):
        return False
    if element.get("id") in controlled_ids:
        return True
    previous = element.getprevious()
    is_question = previous is not None and previous.tag in (*_HEADINGS[1:], "button")
    return is_question and previous.get("aria-haspopup", "false") == "false"


def cite_metadata(root: Element) -> Citation:
    """What the page's ELI metadata says, which national gazettes carry as well as EUR-Lex."""
    for meta in root.iter("meta"):
        if meta.get("property") == "eli:date_document":
            return Citation(eli=meta.get("about"), date=iso_date(meta.get("content")))
    return Citation()
