"""`abbreviation`: one that is never introduced, or that is introduced with two meanings."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.tokens.normal_forms import wording
from supergram.legal.glossary.landmarks import starts_of
from supergram.model.finding import Finding
from supergram.termbase.checking.draft import Draft
from supergram.termbase.checking.house import House

_SHAPE = re.compile(r"([A-ZÀ-ÞĀ-ŽΑ-ΩА-Я]{3,7})s?")
_NUMERAL = re.compile(r"[IVXLC]+[A-Z]?|(.)\1+")
# An abbreviation that is as common as this in general language needs no introduction.
_COMMON = 4e-6
_NEAR = 60  # characters
# In a citation, a code or a formula: "95/46/EC", "Article 5 TEU", "ISO 9001".
_BEFORE = re.compile(r"(?:[/=.]|\d\w?\)?,?\s|[A-Z]{2}\W{1,2}|\()$")
_AFTER = re.compile(r"[/=]|\.?[\s-]?[\d(§=]|\s[A-Z](?:[A-Z]|\s\d)|\.\w|\s*[—:–]\s")


def abbreviations(draft: Draft, house: House) -> Iterator[Finding]:
    yield from _with_two_meanings(draft)
    yield from _never_introduced(draft, house)


def _with_two_meanings(draft: Draft) -> Iterator[Finding]:
    meanings: dict[str, dict[int, str]] = defaultdict(dict)
    for (short, long), key in zip(draft.abbreviations, draft.expansion_keys, strict=True):
        others = meanings[short]
        is_new = not any(_is_alike(long, other) for other in others.values()) and key not in others
        place = re.search(
            rf"{re.escape(long)}\W.{{0,60}}?\b({re.escape(short)})\b|\b{re.escape(short)}\W+{re.escape(long)}",
            draft.text,
        )
        if others and is_new and place and draft.is_own(place.start()):
            message = f"“{short}” stands for “{long}” here, and for “{next(iter(others.values()))}” earlier."
            yield draft.finding("abbreviation", short, place.span(1 if place[1] else 0), message)
        others.setdefault(key, long)


def _is_alike(one: str, other: str) -> bool:
    """One may have been cut shorter, or be declined."""
    stems = [{word[:5] for word in re.findall(r"\w{4,}", text.lower())} for text in (one, other)]
    return wording(one) in wording(other) or stems[0] <= stems[1] or stems[1] <= stems[0]


def _never_introduced(draft: Draft, house: House) -> Iterator[Finding]:
    shapes = {form: match[1] for form, word in enumerate(draft.written) if (match := _SHAPE.fullmatch(word))}
    names = [*(short for short, _ in draft.abbreviations), *(one.term for one in draft.definitions)]
    known = {word.removesuffix("s") for name in names for word in re.findall(r"\w+", name)}
    words = {word.lower() for word in draft.written if not _SHAPE.fullmatch(word)}
    shorts = list(shapes.values())
    frequencies = general_frequencies(pa.array(shorts, pa.string()), draft.language)
    listed = house.of(draft.language).matcher.groups_of(shorts)
    for (form, short), frequency, group in zip(shapes.items(), frequencies, listed, strict=True):
        if (
            short in known
            or short.lower() in words
            or _NUMERAL.fullmatch(short)
            or frequency >= _COMMON
            or group >= 0
        ):
            continue
        known.add(short)
        if _is_explained(draft.text, short):
            continue
        spans = (
            draft.span(token, token) for token in np.flatnonzero(draft.segment.tokens.forms == form).tolist()
        )
        if span := next((span for span in spans if _is_used(draft, *span)), None):
            yield draft.finding("abbreviation", short, span, f"“{short}” is never spelled out.")


def _is_explained(text: str, short: str) -> bool:
    """Brackets may hold it after words that do not spell it, as a foreign name's do."""
    shapes = re.compile(
        rf"\([^()\n]{{0,30}}\b{short}s?\W?\)|\b{short} \([^\W\d]\w+ |\b{short} =|[—–] {short}[,)]"
    )
    return any(shapes.search(text, max(at - _NEAR, 0), at + _NEAR) for at in starts_of(short, text))


def _is_used(draft: Draft, start: int, end: int) -> bool:
    is_code = _BEFORE.search(draft.text[max(start - 6, 0) : start]) or _AFTER.match(draft.text, end)
    return not is_code and draft.is_prose(start)
