"""From a stream to a tree, within the limits, and without opening anything that the file points to."""

import re
from collections.abc import Iterator
from html.entities import html5
from itertools import chain
from typing import Any, BinaryIO, TypeAlias

from lxml import etree

from supergram.model.errors import UnreadableError
from supergram.reading.decoding import decode, decode_blocks
from supergram.reading.limits import MARKUP_DEPTH, MARKUP_NODES, TOO_DEEP, check_size, read_whole

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_XML_OPTIONS: dict[str, Any] = {"encoding": "utf-8", "huge_tree": True, "remove_comments": True}
_XML_OPTIONS |= {"load_dtd": False, "no_network": True}
_LEADING = "\ufeff \t\r\n"
_CONTROLS = re.compile(
    rb"[\0-\x08\x0b\x0c\x0e-\x1f]|&#(?i:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));"
)
_PAST_DEPTH = "boolean(" + "/*" * (MARKUP_DEPTH + 1) + ")"
# libxml2 drops what follows </html>, and nests what follows a <wbr> or an unclosed <font> ever deeper.
_MISLEADING_TAGS = re.compile(rb"<(?i:/?(?:font|wbr)\b[^<>]*|/(?:body|html)\s*)>")
_XHTML_NAMESPACE = b'xmlns="http://www.w3.org/1999/xhtml"'
_ENTITY_USE = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w+);")
_ENTITY_DECLARATION = re.compile(rb"<!ENTITY\s+(\w+)")


def read_markup(stream: BinaryIO) -> bytes:
    """The file as UTF-8. libxml2 would trust a stale declaration, and read Latin-1 where there is none."""
    markup = decode(read_whole(stream)).lstrip(_LEADING).encode()
    if len(markup) > MARKUP_NODES and markup.count(b"<") + markup.count(b"=") > MARKUP_NODES:
        raise UnreadableError(
            f"it is over the limit of {MARKUP_NODES // 10**6} million tags and attributes. "
            "Split it, or save it as plain text."
        )
    return markup


def parse_html(markup: bytes) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(_MISLEADING_TAGS.sub(b"", markup), parser)
    if root is None:
        return etree.Element("html")
    _check_depth(root)
    # This parser never raises: it stops, and returns what it has so far.
    if fatal := parser.error_log.filter_from_fatals():
        raise _refusal(fatal[0].type, fatal[0].message, fatal[0].line)
    return root


def parse_xml(markup: bytes, *, with_instructions: bool = False) -> Element:
    """The tree of well-formed XML. XHTML loses its namespace, so that its tree is that of HTML."""
    parser = etree.XMLParser(remove_pis=not with_instructions, resolve_entities="internal", **_XML_OPTIONS)
    try:
        root = etree.fromstring(_spell_out_entities(markup).replace(_XHTML_NAMESPACE, b'xmlns=""'), parser)
    except etree.XMLSyntaxError as error:
        raise _refusal(error.code, error.msg, error.lineno) from None
    _check_depth(root)
    return root


def streamed_elements(stream: BinaryIO, names: tuple[str, ...]) -> Iterator[Element]:
    """Each element of those names when it is whole. It is then emptied, so a file may be of any size."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names], remove_pis=True, resolve_entities="internal", **_XML_OPTIONS
    )
    fault, since_last = None, 0
    for markup in chain(_whole_tags(decode_blocks(stream)), [b""]):
        try:
            parser.feed(markup) if markup else parser.close()
        except etree.XMLSyntaxError as error:
            fault = _refusal(error.code, error.msg, error.lineno)
        check_size(since_last := since_last + len(markup))
        # What is left open at the end of a file that was cut short is not whole.
        for _, element in parser.read_events() if markup or not fault else ():
            yield element
            since_last = 0
            discard(element)
        if fault:
            raise fault


def discard(element: Element) -> None:
    """Frees an element of a streamed file, and those that came before it."""
    element.clear()
    while element.getprevious() is not None and (parent := element.getparent()) is not None:
        del parent[0]


def _whole_tags(blocks: Iterator[str]) -> Iterator[bytes]:
    """Without the control characters that XML forbids, and that translation tools write all the same."""
    rest = b""
    for number, block in enumerate(blocks):
        markup, bracket, rest = (rest + (block if number else block.lstrip(_LEADING)).encode()).rpartition(
            b">"
        )
        check_size(len(rest))
        if bracket:
            yield _CONTROLS.sub(b" ", _spell_out_entities(markup)) + bracket


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _spell_out_entities(markup: bytes) -> bytes:
    """Names such as &eacute; come from a DTD, which is never read, but they are HTML's and well known."""
    declared = set(_ENTITY_DECLARATION.findall(markup))

    def spelled(use: re.Match[bytes]) -> bytes:
        characters = "" if use[1] in declared else html5.get(f"{use[1].decode()};", "")
        return b"".join(b"&#%d;" % ord(character) for character in characters) or use[0]

    return _ENTITY_USE.sub(spelled, markup)


def _check_depth(root: Element) -> None:
    if root.xpath(_PAST_DEPTH):
        raise UnreadableError(TOO_DEEP)


def _refusal(code: int, message: str, line: int | None) -> Exception:
    errors = etree.ErrorTypes
    if code == errors.ERR_NO_MEMORY:
        return MemoryError()
    if code in (errors.ERR_UNDECLARED_ENTITY, errors.WAR_UNDECLARED_ENTITY):
        return UnreadableError(
            f"it uses an entity, on line {line}, whose text is not in the file, and other files are never "
            "opened. Save it with its entities expanded."
        )
    if code == errors.ERR_ENTITY_LOOP or "amplification" in message or "entity nesting" in message:
        return UnreadableError("its entities expand to many times its size. Save it without them.")
    if "Excessive depth" in message:
        return UnreadableError(TOO_DEEP)
    return UnreadableError(
        f"it is cut short or is not well-formed, at line {line}. Download it again, or mend that line."
    )
