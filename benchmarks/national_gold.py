"""The defined terms and sections of national laws, from their markup, and the laws as pasted text.

It shares no code with the readers, so that a fault there cannot hide here.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_CHARACTERS = {"odq": "“", "cdq": "”", "osq": "‘", "csq": "’", "emdash": "—", "euro": "€", "pound": "£"}
_CHARACTERS |= {f"{plain}fada": long for plain, long in zip("aeiouAEIOU", "áéíóúÁÉÍÓÚ", strict=True)}
_QUOTED_THEN_VERB = re.compile(
    r"[“‘]([^“”‘’]{1,90}(?:’s [^“”‘’]{1,60})?)[”’](?:,? (?:in relation to|with respect to)[^,]{1,90},)?"
    r" (?:means|includes|has the (?:same )?meaning)\b"
)
_GERMAN_TERM = re.compile(
    r"(?:\(\d+\w?\) )(?:Eine? |De[rn] |Die |Das )?+(\w[\w -]{2,60}?) "
    r"im Sinne diese[rs] (?:Gesetzes|Verordnung) (?:ist|sind)\b"
)
_BEFORE_COLON = re.compile(r"(?:de |het )?[„“]?([^:;„“”]{2,80}?)[“”]?:")
_SHORTEST_PASSAGE = 50


class Country(NamedTuple):
    """Names of elements. What stands in `quoted` or `annexes` is in no section of its own."""

    sections: str
    number: str  # XPath from the section
    lines: str  # that hold running text
    labels: str
    hidden: str
    quoted: str = ""
    annexes: str = ""
    terms: str = ""


COUNTRIES = {
    "ca": Country(
        "Section",
        "Label",
        "Text MarginalNote TitleText entry LongTitle ShortTitle",
        "Label",
        "BillHistory Chapter RunningHead RecentAmendments Footnote FootnoteRef",
        "AmendedText ReadAsText",
        "Schedule",
    ),
    "de": Country(
        "norm", "metadaten/enbez", "P LA titel langue entry", "DT enbez gliederungsbez", "jurabk fussnoten"
    ),
    "ie": Country("sect", "number", "p", "", "metadata", annexes="schedule"),
    "nl": Country("artikel", "kop/nr", "al kop citeertitel", "lidnr li.nr", "meta-data", annexes="bijlage"),
    "uk": Country(
        "P1",
        "Pnumber",
        "Text Title LongTitle Number td",
        "Pnumber",
        "Metadata Commentaries Footnotes ExplanatoryNotes Versions",
        "BlockAmendment",
        "Schedule",
        "Term",
    ),
    "us": Country(
        "section DIV8",
        "num/@value | @N",
        "content chapeau continuation heading p P HEAD FP",
        "num",
        "meta preface sidenote page toc footnote editorialNote legislativeHistory deletedText "
        "HEADER CFRTOC FTNT",
        "quotedContent EXTRACT",
        "DIV9",
        "term",
    ),
}


class Gold(NamedTuple):
    """`passages` are the openings of lines, each with the number of its section."""

    terms: set[str]
    passages: list[tuple[str, str]]
    pasted: str


def gold_of(path: Path) -> Gold:
    country, root = COUNTRIES[path.parent.name], _tree(path)
    for element in root.xpath("//*[@changed = 'deleted']"):
        element.tag = "deletedText"
    etree.strip_elements(root, *country.hidden.split(), with_tail=False)
    terms = {term for term in map(_plain, _terms(path, root, country)) if term}
    return Gold(terms, list(_passages(root, country)), _pasted(root, country))


def _tree(path: Path) -> Element:
    parser = etree.XMLParser(remove_pis=True, remove_comments=True, resolve_entities=False, no_network=True)
    root = etree.parse(path, parser).getroot()
    for element in root.iter("*"):
        element.tag = etree.QName(element).localname
        element.text = _CHARACTERS.get(element.tag, element.text)
    return root


def _plain(text: str) -> str:
    return " ".join(text.split()).strip('“”‘’" .,:')


def _text(element: Element) -> str:
    return " ".join(element.xpath("string()").split())


def _terms(path: Path, root: Element, country: Country) -> Iterator[str]:
    """Where a schema has no tag for a term, the markup still gives its quotes, its italics or its list."""
    code = path.parent.name
    if code == "ca":
        tag = "DefinedTermFr" if ".fr." in path.name else "DefinedTermEn"
        yield from map(_text, root.xpath(f"//Text[not(Repealed)]/{tag}"))
    is_welsh = "preceding-sibling::node()[1] = '” (“'"
    yield from map(_text, root.xpath(f"//{country.terms or 'none'}[not({is_welsh})]"))
    if code in ("ie", "uk", "us"):
        for line in root.iter(*country.lines.split()):
            yield from _QUOTED_THEN_VERB.findall(_text(line))
        italics = root.xpath("//DIV8[contains(HEAD, 'Definitions')]/P/I[1]")
        yield from (
            _text(one)
            for one in italics
            if re.match(r"\s*(?:means|includes|has|is|refers)\b", one.tail or "")
        )
    elif code == "de":
        yield from (match[1] for line in root.iter("P") if (match := _GERMAN_TERM.match(_text(line))))
        items = root.xpath("//norm[contains(metadaten/titel, 'Begriffsbestimmung')]//P/DL/DD")
        yield from (match[1] for item in items if (match := _BEFORE_COLON.match(_text(item))))
    elif code == "nl":
        items = root.xpath("//lijst[contains(preceding-sibling::al[1], 'verstaan onder')]/li/al[1]")
        yield from (match[1] for item in items if (match := _BEFORE_COLON.match(_text(item))))
        yield from map(_text, root.xpath("//definitie-item/term"))


def _passages(root: Element, country: Country) -> Iterator[tuple[str, str]]:
    outside = {*country.quoted.split(), *country.annexes.split()}
    for section in root.iter(*country.sections.split()):
        number = section.xpath(f"string({country.number})")
        match = re.fullmatch(r"[§\s*]*(\d[\w.:]*?)\.?\s*", number)
        if match and not outside & {one.tag for one in section.iterancestors()}:
            for line in section.iter(*country.lines.split()):
                opening = " ".join((line.text or "").split())
                if len(opening) >= _SHORTEST_PASSAGE * (1 if opening.endswith(tuple(".;:,—")) else 2):
                    yield opening, match[1]


def _pasted(root: Element, country: Country) -> str:
    """A line for each block, with its labels before it, and with its editorial notes."""
    for element in root.iter("Pnumber"):
        if element.getparent().tag != "P1":
            element.text, element.tail = f"({_text(element)})", ""
            element[:] = []
    for group in root.xpath("//P1group[Title and count(P1) = 1]"):  # The site puts the number first.
        group.insert(0, group.find("P1/Pnumber"))
    for part in root.xpath("//kop/*"):
        part.tail = " "
    etree.strip_elements(root, "number", with_tail=False)  # In Ireland the first paragraph repeats it.
    labels, lines = (
        set(country.labels.split()),
        {*country.lines.split(), "HistoricalNote", "DL", "CITA", "AUTH"},
    )
    pieces = []
    for event, element in etree.iterwalk(root, ("start", "end")):
        if event == "start":
            pieces += ["\x1e" * (element.tag in lines | labels), element.text or ""]
        else:
            pieces += [
                "\x1f" if element.tag in labels else "\x1e" * (element.tag in lines),
                element.tail or "",
            ]
    text = re.sub(r"\x1f[\s\x1e\x1f]*", " ", re.sub(r"[^\S\x1e\x1f]+", " ", "".join(pieces)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\x1e")))) + "\n"
