"""A place in an act, written as a lawyer of its country writes it."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from supergram.legal.places import Place, bracketed, label_name
from supergram.legal.provisions import Provisions
from supergram.legal.structure import ARTICLE, RECITAL, SECTION, Structure
from supergram.legal.wording import any_of

_ACT_NUMBER = re.compile(r".{0,80}?\d+/\d+(?:/[A-Z]{2,7})?")
_NAMES_AN_ACT = re.compile(rf"(?i:{any_of('title')})\b")
_NAMES_A_CONTRACT = re.compile(rf"{any_of('contract title')}(?!.* Act\b)")
_SECTION_SIGN = re.compile(r"[\s#]*(?:§|S(?:EC|ec)\.|SECTION)")
_LATIN_NUMBER = re.compile(rf"\d+[ -]{any_of('inserted')}\b")
_LONGEST_HEADING = 40
LONGEST_ACT = 120
Labels = Callable[[tuple[str, ...]], str]


def _by_shape(**shapes: tuple[str, str]) -> Labels:
    """Each label in the first form whose pattern it matches."""

    def write(labels: tuple[str, ...]) -> str:
        forms = (next(form for shape, form in shapes.values() if re.match(shape, one)) for one in labels)
        return "".join(form.format(label.strip("().°º")) for form, label in zip(forms, labels, strict=True))

    return write


class Style(NamedTuple):
    """`words` give each English word of a provision's name. `order` has the {act} and the {place}."""

    order: str
    words: dict[str, str]
    labels: Labels = bracketed
    separator: str = ", "


def _words(section: str, article: str, annex: str, part: str, paragraph: str) -> dict[str, str]:
    names = (SECTION, ARTICLE, "Annex", "Schedule", "Part", "paragraph")
    return dict(zip(names, (section, article, annex, annex, part, paragraph), strict=True))


_BRITISH = Style("{act}, {place}", _words("s", "art", "sch", "pt", "para"))
_FRENCH_WORDS = _words("art.", "art.", "ann.", "partie", "art.")
STYLES = {
    "uk": _BRITISH,
    "uk regulations": _BRITISH._replace(words=_BRITISH.words | {SECTION: "reg"}),
    "uk order": _BRITISH._replace(words=_BRITISH.words | {SECTION: "art"}),
    "uk rules": _BRITISH._replace(words=_BRITISH.words | {SECTION: "r"}),
    "ie": Style("{act}, {place}", _words("s.", "art.", "sch.", "Part", "para.")),
    "ca": Style("{act}, {place}", _words("s.", "art.", "Sched.", "Part", "s.")),
    "ca french": Style(
        "{act}, {place}", _FRENCH_WORDS, _by_shape(letter=(r"\w[\w.]*\)", "{})"), other=("", "({})"))
    ),
    "contract": Style("{act}, {place}", _words("cl.", "art.", "sch.", "Part", "para.")),
    "us": Style("{act}, {place}", _words("§", "art.", "app.", "pt.", "§")),
    "us code": Style("{act} {place}", _words("§", "art.", "app.", "pt.", "§")),
    "de": Style(
        "{place} {act}",
        _words("§", "Art.", "Anlage", "Teil", "Nr."),
        _by_shape(paragraph=(r"\(\d", " Abs. {}"), number=(r"\d", " Nr. {}"), letter=("", " Buchst. {}")),
        " ",
    ),
    "nl": Style(
        "{place} {act}",
        _words("§", "art.", "bijlage", "deel", "onderdeel"),
        _by_shape(degree=(r".*[°º]", " sub {}°"), paragraph=(r"\d", " lid {}"), letter=("", " onder {}")),
        " ",
    ),
    "fr": Style(
        "{act}, {place}",
        _FRENCH_WORDS | {"paragraph": "point"},
        _by_shape(degree=(r".*[°º]", ", {}°"), other=("", ", {}")),
    ),
    "es": Style(
        "{place}, {act}",
        _words("art.", "art.", "anexo", "parte", "apartado"),
        _by_shape(number=(r"\d", ".{}"), letter=("", ".{})")),
    ),
    "it": Style(
        "{place}, {act}",
        _words("art.", "art.", "allegato", "parte", "punto"),
        _by_shape(
            paragraph=(r"\d+\w*\.", ", comma {}"), number=(r"\d", ", n. {})"), letter=("", ", lett. {})")
        ),
    ),
}


class Act(NamedTuple):
    """What is known of a document. `language` chooses a style where its markup does not."""

    document: str
    title: str | None = None
    celex: str | None = None
    language: str | None = None

    def name(self, structure: Structure | None = None) -> str:
        """An EU act's kind and number, a title that is plainly an act's, or else the document's name."""
        title = self.title or ""
        if structure and structure.act:
            return structure.act
        if self.celex:
            if not (number := _ACT_NUMBER.match(title)):
                return f"CELEX {self.celex}"
            kind, bracket, rest = re.split(r"([(\d])", number[0], maxsplit=1)
            return (kind.title() if kind.isupper() else kind) + bracket + rest
        is_name = 0 < len(title) <= LONGEST_ACT and _NAMES_AN_ACT.search(title) and title[-1] not in ".:;,—"
        return title if is_name and title[0].isalpha() else self.document


class Citer:
    def __init__(self, act: Act, text: str, provisions: Provisions) -> None:
        self.act, self.text, self.provisions = act, text, provisions

    @cached_property
    def _name(self) -> str:
        return self.act.name(self.provisions.structure)

    def at(self, offset: int) -> str:
        """Outside any provision, the act alone."""
        place = self.provisions.place(offset)
        if not place:
            return self._name
        style = None if place.kind == RECITAL else STYLES.get(self._style(place, offset))
        if not style:
            return f"{self._name}, {place.name}"
        return style.order.format(act=self._name, place=_written(self._as_numbered(place, offset), style))

    def _as_numbered(self, place: Place, offset: int) -> Place:
        """What a provision's name has as 4a, the act itself may have as 4 bis."""
        start, _ = self.provisions.extent(offset) or (0, 0)
        own = (
            _LATIN_NUMBER.search(self.text, start, start + _LONGEST_HEADING)
            if place.number[-1:].islower()
            else None
        )
        return place._replace(number=own[0]) if own and label_name(own[0]) == place.number else place

    def _style(self, place: Place, offset: int) -> str:
        structure, language = self.provisions.structure, self.act.language or ""
        if structure and structure.style:
            return structure.style
        if self.act.celex or (language == "en" and place.kind != SECTION):
            return ""
        if language == "en":
            start, _ = self.provisions.extent(offset) or (0, 0)
            if _SECTION_SIGN.match(self.text, start):
                return "us"
            return "contract" if _NAMES_A_CONTRACT.search(self._name) else "ca"
        return "ca french" if (language, place.kind) == ("fr", SECTION) else language


def _written(place: Place, style: Style) -> str:
    top = f"{style.words.get(place.kind, place.kind)} {place.number}".strip()
    if not place.is_attached:
        return top + style.labels(place.labels)
    divisions = (division.partition(" ") for division in place.divisions)
    steps = [
        top,
        *(
            f"{word if word == SECTION else style.words.get(word, word)} {number}"
            for word, _, number in divisions
        ),
    ]
    if place.labels and place.labels[0][0].isdigit():
        steps.append(
            f"{style.words['paragraph']} {label_name(place.labels[0])}{style.labels(place.labels[1:])}"
        )
    elif place.labels:
        steps[-1] += style.labels(place.labels)
    return style.separator.join(steps)
