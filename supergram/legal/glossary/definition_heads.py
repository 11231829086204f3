"""Where definitions begin, and which terms they define."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from supergram.legal.glossary.definition_labels import is_later, labels_at, shape_of
from supergram.legal.glossary.definition_wording import LABELS, QUOTED_TERM, Wording
from supergram.legal.glossary.landmarks import Landmarks

# Looking no further than this from a cue keeps the time linear, however long the line.
REACH = 400
_LONGEST_VERB = 32
_LONGEST_LABELS = 25
_LONGEST_SCOPE = 200
_LONGEST_ENDING = 5
_MOST_WORDS = 14
_LONGEST_TRANSLATION = 125
# A list of definitions survives this much text, such as sub-paragraphs, between two of its entries.
_LIST_GAP = 3000
_LABELS = re.compile(LABELS)
_WIDE_SPACE = "\u2002"
TRANSLATED = re.compile(r"[.;]\s\([^\d\n]{2,120}\)\s*$")
_COLON = re.compile(r"[^\S\n]*(?:\([^\n()]{1,80}\)[^\S\n]*)?:")
_CITES = re.compile(r"\(\d|, (?!.* )|^\d")
_COMMA = re.compile(r",[^\S\n]+(?![\d(])")
# As in: an "abandoned" hive means
_NOUNS = re.compile(r"(?:[^\S\n]+[^\W\d]+){1,3}[^\S\n]+")
_BEFORE_ITS_VERB = re.compile(r"[^\n]{0,200}?[—:,-]*\s*\n\s*\(?\w{1,3}\)\s*")
_VERBLESS = re.compile(r"[,:]?\s*(?!\w{1,3}\n)[^\s.;,]")
_ITEM_END = re.compile(r"(?:[.;)\]]|; \w{2,3})\s*\Z")


class Head(NamedTuple):
    """`body` is where the text after the terms, and after their verb if they have one, begins."""

    start: int
    body: int
    terms: tuple[str, ...]
    # A doubtful head counts only among other definitions.
    doubtful: bool = False
    # Where the term is, if it is defined in passing. Such a definition may stand inside another.
    aside: int = 0
    end: int = 0  # if it is known


def worded_heads(text: str, landmarks: Landmarks, wording: Wording) -> list[Head]:
    """Those that a verb or quotes give away. The text must open with a line break."""
    with_verbs = _with_verbs(text, landmarks.cues, wording)
    return [*with_verbs, *_listed(text, landmarks.quotes, wording), *_run_in(text, wording)]


def in_order(text: str, candidates: Iterable[Head], wording: Wording) -> list[Head]:
    """Of those that overlap, the one that starts first, or else the earlier candidate."""
    heads: list[Head] = []
    for head in sorted(candidates, key=lambda head: (head.start, head.doubtful)):
        if not head.terms or (heads and head.start < heads[-1].body):
            continue
        if not head.doubtful or _is_in_list(text, head, heads[-1] if heads else None, wording):
            heads.append(head)
    return heads


def line_start(text: str, offset: int) -> int:
    """The start of the line, or as far back as a head can reach."""
    limit = offset - REACH if offset > REACH else 0
    return text.rfind("\n", limit, offset) + 1 or limit


def _is_in_list(text: str, head: Head, previous: Head | None, wording: Wording) -> bool:
    line = line_start(text, head.start)
    if previous and head.start - previous.start < _LIST_GAP:
        label = text[line : head.start].strip()
        previous_label = text[line_start(text, previous.start) : previous.start].strip()
        if QUOTED_TERM.match(text, head.start):
            if QUOTED_TERM.match(text, previous.start) and (label or not previous_label):
                return True
        elif label and previous_label:
            if shape_of(label) == shape_of(previous_label) and is_later(previous_label, label):
                return True
        elif not label and not previous_label and _ITEM_END.search(text, max(line - 8, 0), line):
            return True
    before = text[max(line - REACH, 0) : line].rstrip()
    return bool(wording.lead_in.search(before, before.rfind("\n") + 1))


def quoted_terms(match: re.Match[str]) -> tuple[str, ...]:
    terms = (term.strip().rstrip(",") for term in QUOTED_TERM.findall(match["terms"]))
    return tuple(
        dict.fromkeys(term for term in terms if any(map(str.isalnum, term)) and term.count(" ") < _MOST_WORDS)
    )


def _listed(text: str, quotes: list[int], wording: Wording) -> Iterator[Head]:
    """Quoted terms that open a line. The verb may be far above, in the list's lead-in."""
    lines = dict.fromkeys(text.rfind("\n", max(quote - _LONGEST_LABELS, 0), quote) for quote in quotes)
    for match in filter(None, (wording.listed.match(text, line) for line in lines if line >= 0)):
        colon = _COLON.match(text, match.end())
        if _VERBLESS.match(text, match.end()) and not wording.not_after.match(text, match.end()):
            labelled = bool(text[match.start() : match.start("terms")].strip())
            yield Head(match.start("terms"), match.end(), quoted_terms(match), not (colon and labelled))


def _run_in(text: str, wording: Wording) -> Iterator[Head]:
    """Canada's French has no verb: only a wide space follows the term."""
    for space in wording.run_in.finditer(text) if wording.run_in else ():
        line = line_start(text, space.start())
        term = text[line : space.start()].rstrip(", ")
        opens_line = text[line - 1] == "\n" and term[:1].isalpha() and not _LABELS.fullmatch(term)
        is_term = opens_line and len(term.split()) <= _MOST_WORDS and space[0] not in term
        if is_term and not text.startswith("(", space.end()):
            yield Head(line, space.end(), (term,))


def _with_verbs(text: str, cues: list[tuple[int, int]], wording: Wording) -> Iterator[Head]:
    for at, end in cues:
        if wording.has_verb_before:
            before = wording.verb_before.search(text, max(at - _LONGEST_VERB, 0), at + REACH)
            if before and before.start() <= at:
                yield Head(before.start("terms"), before.end(), quoted_terms(before))
                continue
        line = line_start(text, at)
        verb = wording.verb.search(text, max(at - _LONGEST_VERB, line, 1) - 1, end + _LONGEST_ENDING)
        while verb and verb.end() <= at:
            verb = wording.verb.search(text, verb.end(), end + _LONGEST_ENDING)
        if not verb:
            continue
        find = _on_line_before if 1 < line < labels_at(text, line)[1] == verb.start("verb") else _on_its_line
        if head := find(text, line, verb, wording):
            yield head


def _on_its_line(text: str, line: int, verb: re.Match[str], wording: Wording) -> Head | None:
    return _quoted(text, line, verb, wording) or _unquoted(text, line, verb, wording)


def _on_line_before(text: str, line: int, verb: re.Match[str], wording: Wording) -> Head | None:
    """As in: The term "bank"— (A) means"""
    before = line_start(text, len(text[max(line - 8, 0) : line].rstrip()) + max(line - 8, 0))
    for match in wording.quoted.finditer(text, before, line):
        is_announced = wording.opening.fullmatch(text, before, match.start()) or wording.naming.search(
            text, max(match.start() - _LONGEST_VERB, before), match.start()
        )
        if is_announced and _BEFORE_ITS_VERB.fullmatch(text, match.end(), verb.start("verb")):
            return Head(match.start(), match.end(), quoted_terms(match))
    term = text[before:line].strip()
    is_term = (
        wording.has_unquoted and term[:1].isalpha() and term[-1].isalpha() and term.count(" ") < _MOST_WORDS
    )
    if (
        is_term
        and text[before - 1] == "\n"
        and not (wording.not_a_term.search(term) or wording.clause.search(term))
    ):
        return (
            Head(before, before + len(term), (term,), doubtful=True)
            if text.startswith(term, before)
            else None
        )
    return None


def _quoted(text: str, line: int, verb: re.Match[str], wording: Wording) -> Head | None:
    for match in wording.quoted.finditer(text, line, verb.start("verb")):
        start = match.start()
        if not wording.gap.fullmatch(text, match.end(), verb.start("verb")):
            if (
                _NOUNS.fullmatch(text, match.end(), verb.start("verb"))
                and not verb["weak"]
                and wording.opening.fullmatch(text, line, start)
            ):
                return Head(start, verb.end(), quoted_terms(match), doubtful=True)
            continue
        adjacent = not text[match.end() : verb.start("verb")].strip()
        if (
            (adjacent and not verb["weak"] and not wording.prose.match(text, verb.end()))
            or wording.opening.fullmatch(text, line, start)
            or wording.naming.search(text, max(start - _LONGEST_VERB, line), start)
        ):
            return Head(start, verb.end(), quoted_terms(match))
    return None


def _unquoted(text: str, line: int, verb: re.Match[str], wording: Wording) -> Head | None:
    if not wording.has_unquoted or text[line - 1] != "\n":
        return None
    label_end = min(labels_at(text, line)[1], verb.start("verb"))
    starts = [label_end]
    if is_scoped := bool(wording.scope.match(text, label_end)):
        # "In this section, unless the context requires otherwise, X means": any comma may end the opening.
        first_verb = wording.verb.search(text, label_end, verb.end()) or verb
        limit = (
            min(first_verb.start("verb"), label_end + _LONGEST_SCOPE) if first_verb.end() == verb.end() else 0
        )
        starts = [comma.end() for comma in _COMMA.finditer(text, label_end, limit)]
    for start in starts:
        naming = wording.announcing.match(text, start)
        assert naming
        if head := _unquoted_from(text, line, naming.end(), verb, wording, is_scoped or bool(naming[0])):
            return head
    return None


def _unquoted_from(
    text: str, line: int, start: int, verb: re.Match[str], wording: Wording, is_announced: bool
) -> Head | None:
    opening = text[line:start]
    line_end = text.find("\n", verb.end(), verb.end() + _LIST_GAP)
    after = text[verb.end() : line_end if line_end >= 0 else verb.end() + _LIST_GAP].rstrip()
    translated = (
        TRANSLATED.search(after, max(len(after) - _LONGEST_TRANSLATION, 0)) if after[-1:] == ")" else None
    )
    # Entries with a translation have no label, so a number is part of the term, as in "2010 Rules".
    start = line if translated and opening.strip().isdecimal() else start
    written, marked, _ = text[start : verb.start("verb")].partition(_WIDE_SPACE)
    qualifier = wording.qualifier.search(written)
    if qualifier and (
        not marked or qualifier[0].startswith(",") or (not marked and " of " not in qualifier[0])
    ):
        written = written[: qualifier.start()]
    term = written.strip()
    if (
        not term
        or len(term.split()) > _MOST_WORDS
        or QUOTED_TERM.match(term)
        or (is_announced and _CITES.search(term))
    ):
        return None
    labelled = bool(opening.strip(" \t•"))
    is_entry = translated and start == line and term[0].isalnum()
    is_several = wording.plural_verb.match(verb["verb"]) and all(parts := wording.alternative.split(term))
    terms = tuple(dict.fromkeys(parts)) if is_several else wording.names(term)
    # Neither the wide space nor the translation is found in prose.
    if marked or (is_entry and not verb["weak"] and not wording.clause.search(term)):
        return Head(start, verb.end(), terms)
    if wording.not_a_term.search(term) or wording.clause.search(term):
        return None
    if not is_entry and wording.prose.match(text, verb.end()):
        return None
    if is_entry or is_announced:
        return Head(start, verb.end(), terms)
    sure = (
        not verb["weak"]
        and not labelled
        and bool((qualifier and qualifier[0].startswith(",")) or wording.article.match(text, verb.end()))
    )
    return Head(start, verb.end(), terms, not sure)
