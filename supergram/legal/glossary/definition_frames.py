"""Definitions that no verb after the term gives away: by markup, or by the words around the term."""

import re
from collections.abc import Iterable, Iterator

from supergram.legal.glossary.definition_heads import REACH, Head, line_start, quoted_terms
from supergram.legal.glossary.definition_labels import labels_at
from supergram.legal.glossary.definition_wording import QUOTES, Wording
from supergram.legal.provisions import Provisions
from supergram.legal.structure import STRESS, TERM, Tag

_LOOK_BACK = 100
_LONGEST_TERM = 150
_BOUNDARY = re.compile(
    rf"(?:(?<=\w{{3}})|(?<=[)\d]))[.;:]\s+|[{QUOTES}]\)[,;]?\s+(?:\w{{1,3}}\s(?=[A-Z]|the\b))?"
)
_OPENING_QUOTE = re.compile(rf"[{QUOTES}] ?\Z(?<![\w)] )(?<!\w.)|« \Z")
_CLOSING_QUOTE = re.compile(rf"(?: ?»|[{QUOTES}](?!\w))?")
_CLOSING_BRACKET = re.compile(r"[^\S\n]?\)")


def framed_heads(text: str, quotes: list[int], wording: Wording, provisions: Provisions) -> Iterator[Head]:
    """Prose quotes words for many reasons, so outside a provision only a name in brackets counts."""
    for quote in quotes if wording.frames else ():
        match = wording.quoted.match(text, quote)
        if not match or not wording.after_frame.match(text, match.end()):
            continue
        start = max(quote - _LOOK_BACK, 0)
        for before, after in wording.frames:
            if after.match(text, match.end()) and (words := before.search(text, start, quote)):
                terms, is_name = (
                    quoted_terms(match),
                    words[0] != "(" and _CLOSING_BRACKET.match(text, match.end()),
                )
                if (
                    terms
                    and not wording.cites.match(terms[0])
                    and ((is_name and not terms[0].islower()) or provisions.extent(quote - 1))
                ):
                    yield _aside(text, quote, match.end(), terms)
                break


def phrased_heads(text: str, cues: list[tuple[int, int]], wording: Wording) -> Iterator[Head]:
    """Unquoted terms in a set phrase, such as "X im Sinne dieses Gesetzes ist"."""
    for at, end in cues if wording.phrases else ():
        if not wording.phrase_cue.match(text, at):
            continue
        start = _sentence_start(text, at)
        for phrase in wording.phrases:
            if (match := phrase.search(text, start, end + REACH)) and match.start() <= at < match.end():
                term = match["term"].strip(QUOTES + " ")
                if not (wording.not_a_term.search(term) or wording.clause.search(term)):
                    yield Head(start, match.end(), wording.names(term))
                    break


def tagged_heads(text: str, tags: Iterable[Tag], wording: Wording) -> Iterator[Head]:
    for start, end, terms, is_sure in _tagged_terms(text, tags, wording):
        line, line_end = line_start(text, start), text.find("\n", end, end + REACH)
        verb = wording.verb.search(text, end - 1, line_end if line_end >= 0 else end + REACH)
        opens_line = labels_at(text, line)[1] >= start
        if verb and wording.gap.fullmatch(text, end, max(verb.start("verb"), end)):
            is_near = verb.start("verb") - end < 3 or text[end] == ","
            if is_sure or (not terms[-1].endswith(".") and (not verb["weak"] or (opens_line and is_near))):
                yield Head(start, verb.end(), terms)
        elif is_sure and opens_line:
            yield Head(start, end, terms)
        elif is_sure and not wording.amending.search(text, max(start - _LOOK_BACK, line), start):
            yield _aside(text, start, end, terms)


def _tagged_terms(
    text: str, tags: Iterable[Tag], wording: Wording
) -> list[tuple[int, int, tuple[str, ...], bool]]:
    """With their quotes. Terms that only "or" parts share one definition."""
    groups: list[tuple[int, int, tuple[str, ...], bool]] = []
    for kind, _, start, end in tags:
        term = text[start + 1 : end + 1].strip(QUOTES + " ,:") if kind in (TERM, STRESS) else ""
        if not term or len(term) > _LONGEST_TERM or "\n" in term:
            continue
        opening, closing = (
            _OPENING_QUOTE.search(text, max(start - 1, 0), start + 1),
            _CLOSING_QUOTE.match(text, end + 1),
        )
        assert closing
        start, end = opening.start() if opening else start + 1, closing.end()
        if groups and wording.joint.fullmatch(text, groups[-1][1], start):
            groups[-1] = (groups[-1][0], end, (*groups[-1][2], term), groups[-1][3])
        elif groups and text[groups[-1][1] : start] == " (":
            groups[-1] = (groups[-1][0], end + text.startswith(")", end), *groups[-1][2:])  # Its translation
        else:
            groups.append((start, end, (term,), kind == TERM))
    return groups


def _aside(text: str, start: int, end: int, terms: tuple[str, ...]) -> Head:
    """Its sentence is the definition, or with a name in brackets, what comes before."""
    bracket = _CLOSING_BRACKET.match(text, end)
    return Head(_sentence_start(text, start), end, terms, aside=start, end=bracket.end() if bracket else 0)


def _sentence_start(text: str, offset: int) -> int:
    line = line_start(text, offset)
    start = (
        min(labels_at(text, line)[1], offset)
        if text[line - 1] == "\n"
        else text.find(" ", line, offset) + 1 or line
    )
    return max([start, *(boundary.end() for boundary in _BOUNDARY.finditer(text, start, offset))])
