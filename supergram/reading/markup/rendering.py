"""From a tree to lines. Each tag has a rule, a piece of XSLT, so that the walk over the tree runs in C."""

from collections.abc import Mapping
from functools import lru_cache
from xml.sax.saxutils import quoteattr

from lxml import etree

from supergram.reading.markup.line_writer import BREAK, CALL, GAP, JOIN, RAISED, tidy
from supergram.reading.markup.parsing import Element

INLINE = "<xsl:apply-templates/>"
BLOCK = f"{BREAK}{INLINE}{BREAK}"
SPACED = f"<xsl:text> </xsl:text>{INLINE}<xsl:text> </xsl:text>"
APART = f"{GAP}{INLINE}{GAP}"
LABEL = f'{BREAK}{INLINE}<xsl:if test="following-sibling::node()[1]">{JOIN}</xsl:if>'
SUPERSCRIPT = f"{RAISED}{INLINE}"
PREFORMATTED = f"{BREAK}<xsl:value-of select=\"translate(., '&#10;', '{BREAK}')\"/>{BREAK}"
NOTE_CALL = CALL

_IN_SENTENCE = '<xsl:apply-templates mode="sentence"/>'


def when(test: str, rule: str, otherwise: str) -> str:
    """A rule that depends on an XPath test of the element."""
    return (
        f"<xsl:choose><xsl:when test={quoteattr(test)}>{rule}</xsl:when>"
        f"<xsl:otherwise>{otherwise}</xsl:otherwise></xsl:choose>"
    )


def rule_for(names: str, rule: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), rule)


def render_html(root: Element, rules: Mapping[str, str]) -> str:
    """The text of an element, where a tag without a rule is inline."""
    return tidy(_render(root, _stylesheet(frozenset(rules.items()), None)))


def render_xml(root: Element, rules: Mapping[str, str], among_words: str) -> str:
    """The text of an element, not yet tidy. A tag without a rule is a block, unless it is `among_words`."""
    return _render(root, _stylesheet(frozenset(rules.items()), among_words))


def _render(root: Element, stylesheet: etree.XSLT) -> str:
    return bytes(stylesheet(root)).decode(errors="replace")


@lru_cache(maxsize=64)
def _stylesheet(rules: frozenset[tuple[str, str]], among_words: str | None) -> etree.XSLT:
    if among_words:
        children = when("text()[normalize-space()][1]", _IN_SENTENCE, INLINE)
        templates = [_template("*", BLOCK.replace(INLINE, children))]
        templates.append(_template("*", among_words.replace(INLINE, _IN_SENTENCE), mode='mode="sentence"'))
        for tag, rule in rules:
            body = rule.replace(INLINE, children if BREAK in rule else _IN_SENTENCE)
            templates += [_template(tag, body), _template(tag, body, mode='mode="sentence"')]
    else:
        templates = [_template(tag, rule) for tag, rule in rules]
    source = (
        '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">'
        f'<xsl:output method="text" encoding="utf-8"/>{"".join(templates)}</xsl:stylesheet>'
    )
    return etree.XSLT(etree.fromstring(source), access_control=etree.XSLTAccessControl.DENY_ALL)


def _template(tag: str, body: str, mode: str = "") -> str:
    namespace, _, name = tag.removeprefix("{").rpartition("}")
    match = f'match="own:{name}" xmlns:own={quoteattr(namespace)}' if namespace else f'match="{name}"'
    return f"<xsl:template {match} {mode}>{body}</xsl:template>"
