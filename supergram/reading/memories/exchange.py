"""The units of TMX 1.4, XLIFF 1.2 and XLIFF 2. SDLXLIFF, MQXLIFF and TXLF are XLIFF 1.2."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from supergram.model.user_terms import primary_language
from supergram.reading.markup.parsing import XML_LANG, Element, local_name, streamed_elements
from supergram.reading.memories.sides import UNSTATED_SOURCE, UNSTATED_TARGET, Unit

# These hold the original file's own markup. The first kind may stand for a line break or a picture.
_PLACEHOLDERS = ("{*}ph", "{*}x", "{*}cp")
_CODES = (*_PLACEHOLDERS, "{*}bpt", "{*}ept", "{*}it", "{*}ut")
_DELETED = "x-sdl-deleted"  # A tracked change in Trados


def units_in(stream: BinaryIO) -> Iterator[Unit]:
    stated_source = ""
    for element in streamed_elements(stream, ("header", "tu", "trans-unit", "unit", "skeleton", "file")):
        match local_name(element.tag):
            case "header":
                stated_source = element.get("srclang", stated_source)
            case "tu":
                yield _tmx_unit(element, stated_source)
            case "trans-unit":
                yield from _xliff_1_units(element)
            case "unit":
                yield from _xliff_2_units(element)


def _tmx_unit(unit: Element, stated_source: str) -> Unit:
    """Of two variants of one language, the first is read. TMX before 1.3 has `lang`."""
    texts: dict[str, str] = {}
    for variant in unit.iterchildren("{*}tuv"):
        code = primary_language(variant.get(XML_LANG) or variant.get("lang") or "")
        unstated = UNSTATED_TARGET if texts else UNSTATED_SOURCE
        texts.setdefault(code or unstated, _text(variant.find("{*}seg")))
    return Unit(primary_language(unit.get("srclang", stated_source)) or "", texts)


def _xliff_1_units(unit: Element) -> Iterator[Unit]:
    """Where the source is cut into sentences, each is a unit. Suggestions, in `alt-trans`, are not read."""
    source, target, cut = (unit.find(f"{{*}}{name}") for name in ("source", "target", "seg-source"))
    file = next(unit.iterancestors("{*}file"), unit)
    codes = [
        (one is not None and one.get(XML_LANG)) or file.get(name)
        for one, name in ((source, "source-language"), (target, "target-language"))
    ]
    sources, targets = _sentences(cut), _sentences(target)
    pairs = (
        [(one, targets.get(key)) for key, one in sources.items()]
        if sources and targets
        else [(source, target)]
    )
    return _units(unit, pairs, *codes)


def _xliff_2_units(unit: Element) -> Iterator[Unit]:
    root = unit.getroottree().getroot()
    pairs = [(one.find("{*}source"), one.find("{*}target")) for one in unit.iterchildren("{*}segment")]
    return _units(unit, pairs, root.get("srcLang"), root.get("trgLang"))


def _units(
    unit: Element, pairs: list[tuple[Element | None, Element | None]], source: str | None, target: str | None
) -> Iterator[Unit]:
    """`state` is not asked, since tools leave it at "needs-translation" on text that they have filled in."""
    source, target = primary_language(source or "") or UNSTATED_SOURCE, primary_language(target or "")
    target = target if target and target != source else UNSTATED_TARGET
    for pair in pairs:
        original, translation = map(_text, pair)
        if unit.get("translate") != "no" or translation.strip() not in ("", original.strip()):
            yield Unit(source, {source: original, target: translation})


def _sentences(holder: Element | None) -> dict[str | None, Element]:
    marks = () if holder is None else holder.iter("{*}mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}


def _text(segment: Element | None) -> str:
    if segment is None or not len(segment):
        return "" if segment is None else segment.text or ""
    for placeholder in segment.iter(*_PLACEHOLDERS):
        placeholder.tail = f" {placeholder.tail or ''}"
    for mark in [mark for mark in segment.iter("{*}mrk") if mark.get("mtype") == _DELETED]:
        mark.clear(keep_tail=True)
    etree.strip_elements(segment, *_CODES, with_tail=False)
    return "".join(segment.itertext())
