"""Where definitions begin, and which terms they define."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from supergram.legal.glossary.definition_wording import LABELS, QUOTED_TERM, Wording

# Looking no further than this from a cue keeps the time linear, however long the line.
_REACH = 400
_LONGEST_VERB = 32
_LONGEST_ENDING = 5
_MOST_WORDS = 14
_LONGEST_TRANSLATION = 125
# A list of definitions survives this much text, such as sub-paragraphs, between two of its entries.
_LIST_GAP = 3000
_LABELS = re.compile(LABELS)
_WIDE_SPACE = "\u2002"
TRANSLATED = re.compile(r"[.;]\s\([^\d\n]{2,120}\)\s*$")
_COLON = re.compile(r"[^\S\n]*(?:\([^\n()]{1,80}\)[^\S\n]*)?:")
_VERBLESS = re.compile(r"[,:]?\s*[^\s.;,]")


class Head(NamedTuple):
    """`body` is where the text after the terms, and after their verb if they have one, begins."""

    start: int
    body: int
    terms: tuple[str, ...]
    # A doubtful head counts only among other definitions.
    doubtful: bool = False


def find_heads(text: str, wording: Wording) -> list[Head]:
    """In the order of the text, which must open with a line break."""
    cues, lines = wording.landmarks.find(text)
    candidates = [*_with_verbs(text, cues, wording), *_listed(text, lines, wording), *_run_in(text, wording)]
    heads: list[Head] = []
    for head in sorted(candidates, key=lambda head: (head.start, head.doubtful)):
        if not head.terms or (heads and head.start < heads[-1].body):
            continue
        if not head.doubtful or _is_in_list(text, head, heads[-1] if heads else None, wording):
            heads.append(head)
    return heads


def line_start(text: str, offset: int) -> int:
    """The start of the line, or as far back as a head can reach."""
    limit = offset - _REACH if offset > _REACH else 0
    return text.rfind("\n", limit, offset) + 1 or limit


def _is_in_list(text: str, head: Head, previous: Head | None, wording: Wording) -> bool:
    line = line_start(text, head.start)
    if previous and head.start - previous.start < _LIST_GAP:
        label = text[line : head.start].strip()
        previous_label = text[line_start(text, previous.start) : previous.start].strip()
        if QUOTED_TERM.match(text, head.start):
            if QUOTED_TERM.match(text, previous.start) and (label or not previous_label):
                return True
        elif (
            not label
            and not previous_label
            and text[max(line - 8, 0) : line].rstrip().endswith(tuple(".;)]"))
        ):
            return True
    before = text[max(line - _REACH, 0) : line].rstrip()
    return bool(wording.lead_in.search(before, before.rfind("\n") + 1))


def _quoted_terms(match: re.Match[str]) -> tuple[str, ...]:
    terms = (term.strip().rstrip(",") for term in QUOTED_TERM.findall(match["terms"]))
    return tuple(dict.fromkeys(term for term in terms if any(map(str.isalnum, term))))


def _listed(text: str, lines: list[int], wording: Wording) -> Iterator[Head]:
    """Quoted terms that open a line. The verb may be far above, in the list's lead-in."""
    for match in filter(None, (wording.listed.match(text, line) for line in lines)):
        colon = _COLON.match(text, match.end())
        if _VERBLESS.match(text, match.end()):
            labelled = bool(text[match.start() : match.start("terms")].strip())
            yield Head(match.start("terms"), match.end(), _quoted_terms(match), not (colon and labelled))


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
            before = wording.verb_before.search(text, max(at - _LONGEST_VERB, 0), at + _REACH)
            if before and before.start() <= at:
                yield Head(before.start("terms"), before.end(), _quoted_terms(before))
                continue
        line = line_start(text, at)
        verb = wording.verb.search(text, max(at - _LONGEST_VERB, line, 1) - 1, end + _LONGEST_ENDING)
        while verb and verb.end() <= at:
            verb = wording.verb.search(text, verb.end(), end + _LONGEST_ENDING)
        if verb and (head := _quoted(text, line, verb, wording) or _unquoted(text, line, verb, wording)):
            yield head


def _quoted(text: str, line: int, verb: re.Match[str], wording: Wording) -> Head | None:
    for match in wording.quoted.finditer(text, line, verb.start("verb")):
        if not wording.gap.fullmatch(text, match.end(), verb.start("verb")):
            continue
        start = match.start()
        adjacent = not text[match.end() : verb.start("verb")].strip()
        if (
            (adjacent and not verb["weak"] and not wording.prose.match(text, verb.end()))
            or wording.opening.fullmatch(text, line, start)
            or wording.naming.search(text, max(start - _LONGEST_VERB, line), start)
        ):
            return Head(start, verb.end(), _quoted_terms(match))
    return None


def _unquoted(text: str, line: int, verb: re.Match[str], wording: Wording) -> Head | None:
    if not wording.has_unquoted or text[line - 1] != "\n":
        return None
    opening = wording.opening.match(text, line, verb.start("verb"))
    # In mid-sentence, nothing marks where an unquoted term begins or ends.
    if not opening or opening["scope"] or opening["naming"]:
        return None
    line_end = text.find("\n", verb.end(), verb.end() + _LIST_GAP)
    after = text[verb.end() : line_end if line_end >= 0 else verb.end() + _LIST_GAP].rstrip()
    translated = (
        TRANSLATED.search(after, max(len(after) - _LONGEST_TRANSLATION, 0)) if after[-1:] == ")" else None
    )
    # Entries with a translation have no label, so a number is part of the term, as in "2010 Rules".
    start = line if translated and opening[0].strip().isdecimal() else opening.end()
    written, marked, _ = text[start : verb.start("verb")].partition(_WIDE_SPACE)
    qualifier = wording.qualifier.search(written)
    if qualifier and (
        not marked or qualifier[0].startswith(",") or (not marked and " of " not in qualifier[0])
    ):
        written = written[: qualifier.start()]
    term = written.strip()
    if not term or len(term.split()) > _MOST_WORDS or QUOTED_TERM.match(term):
        return None
    labelled = bool(opening[0].strip(" \t•"))
    is_entry = translated and start == line and term[0].isalnum()
    terms = _alternatives(term, wording)
    # Neither the wide space nor the translation is found in prose.
    if marked or (is_entry and not verb["weak"] and not wording.clause.search(term)):
        return Head(start, verb.end(), terms)
    if wording.not_a_term.search(term) or wording.clause.search(term):
        return None
    if not is_entry and wording.prose.match(text, verb.end()):
        return None
    if is_entry:
        return Head(start, verb.end(), terms)
    sure = (
        not verb["weak"]
        and not labelled
        and bool((qualifier and qualifier[0].startswith(",")) or wording.article.match(text, verb.end()))
    )
    return Head(start, verb.end(), terms, not sure)


def _alternatives(term: str, wording: Wording) -> tuple[str, ...]:
    """Without quotes, "bridge or tunnel" is one term, unless its parts are plainly names for one thing."""
    if " or " not in term:
        return (term,)
    parts = wording.alternative.split(term)
    if not all(parts):
        return (term,)
    words = [set(part.lower().split()) for part in parts]
    abbreviated = parts[0].isupper() != parts[-1].isupper()
    if abbreviated:
        return tuple(term.rsplit(" or ", 1))
    return tuple(dict.fromkeys(parts)) if words[0] & words[-1] else (term,)
