"""Finds the articles, sections, annexes and recitals of an act.

Every pattern starts with a line break, a literal that `re` finds fast. So a part starts at the line break
before its heading, and a heading on the first line needs one added.
"""

import re
from bisect import bisect_left
from collections import defaultdict

from supergram.legal.bare_sections import BARE_SECTION, DOTTED_SECTION, LEGAL, bare_sections, is_in_capitals
from supergram.legal.numbering import Heading, follows, own_run, roman_value, without_contents
from supergram.legal.places import Place
from supergram.legal.wording import (
    LINE_START,
    OPENING_QUOTES,
    SPACE,
    any_of,
    in_latin,
    inserted_as,
    plain_number,
    words,
)

# Where each part starts, and which it is. None is for what belongs to no provision.
Outline = list[tuple[int, Place | None]]

_ROLES = ("sole", "article", "section", "annex", "schedule", "signature", "end")
_INITIALS = "".join(sorted({word[0] for role in _ROLES for word in words(role)}))
_KEYWORDS = "|".join(f"(?P<{role}>{any_of(role)})" for role in _ROLES)
_KEYWORD = re.compile(
    rf"{LINE_START}(?=[{_INITIALS}{OPENING_QUOTES}])(?P<quote>[{OPENING_QUOTES}]{SPACE}?)?"
    rf"(?={any_of(*_ROLES)})(?:{_KEYWORDS})(?![^\W\d])"
)
_INSERTED = rf"(?:(?:{SPACE}|-)?(?P<latin>{any_of('inserted')})\b|{SPACE}(?P<spaced>[a-z])(?={SPACE}*$))?"
# A heading is followed by nothing, a title or a first paragraph; a cross-reference, by its sentence.
_AFTER_NUMBER = rf"\.?(?:{SPACE}*$|(?:{SPACE}*[-–—:]{SPACE}*|{SPACE}+)(?P<rest>[^\sa-zß-ÿα-ωа-я,;].*))"
_NUMBER = re.compile(
    rf"{SPACE}*(?:{any_of('first')}|(?P<number>(?:[LRDA]\*?\.?{SPACE}?)?(?P<value>\d{{1,5}})"
    rf"(?:[a-zA-Z]{{0,3}}[.:–-]\d+)*+[a-zA-Zα-ωа-я]{{0,3}}?)(?P<ordinal>\.[oº](?:-[A-Z])?|\.[a-z]\b|[º°])?)"
    rf"{_INSERTED}{_AFTER_NUMBER}",
    re.MULTILINE,
)
_ANNEX_NUMBER = re.compile(
    rf"(?:{SPACE}+(?P<number>(?P<value>\d{{1,3}}|[IVXL]+|[A-Z])(?:\.\d+)*+[a-zA-Z]??))?"
    rf"{_INSERTED}{_AFTER_NUMBER}",
    re.MULTILINE,
)
_AFTER_CODE_LETTER = re.compile(r"(?<=^[LRDA])\.?\s?(?=\d)")  # "L. 211-2" is also written "L211-2".
# "4. cikk", "4 a artikla", "II PRIEDAS"
_NUMBER_FIRST = re.compile(
    rf"\n(?=[\dIVXL{OPENING_QUOTES}])(?P<quote>[{OPENING_QUOTES}])?(?P<number>(?P<value>\d{{1,4}}+|[IVXL]++)[a-z]?)(?P<ordinal>\.[a-z]\b)?\.?{SPACE}++"
    rf"(?:(?P<spaced>[a-z]){SPACE})?(?P<latin>(?!))?"
    rf"(?:(?P<article>{any_of('article after')})|{any_of('annex after')})"
    rf"\.?{SPACE}*$",
    re.MULTILINE,
)
_LONGEST_PREAMBLE = 400_000
_OPENS_PROVISION = re.compile(r"\(?[1a][.)]\s|\[")
_LONGEST_TITLE = 1000

_RECITALS = re.compile(rf"{LINE_START}(?:\(?1[.)]\s+)?(?i:{any_of('recitals')})")
_RECITAL = re.compile(rf"{LINE_START}\(?(\d{{1,3}})[.)]\s(?!\s*{any_of('journal')}\s)")
_ENACTING = re.compile(rf"{LINE_START}{any_of('enacting', 'division')}(?:\s+[A-Z\d]|\s*:)")
_FOOTNOTES = re.compile(rf"\n\({SPACE}?1{SPACE}?\)\s+(?:[^\n]*\()?{any_of('journal')}\s(?:\w+\.?\s)?[LC]\s")


def opens_with_provision(text: str) -> bool:
    opening = "\n" + text[:100]
    return any(
        pattern.match(opening)
        for pattern in (_KEYWORD, _NUMBER_FIRST, BARE_SECTION, DOTTED_SECTION, _RECITALS)
    )


def outline(text: str) -> Outline:
    found = _keyword_headings(text)
    for role in ("annex", "schedule"):
        # Beside headings in capitals, the word in lower case is a table's cell or a marginal note.
        found[role] = [h for h in found[role] if is_in_capitals(text, h.start)] or found[role]
    closers = (*found["annex"], *found["schedule"], *found["signature"], *found["end"])
    stops = sorted(heading.start for heading in closers if not heading.is_quoted)
    kind, body, end = _body(text, found, stops)
    parts: Outline = [(heading.start, Place(kind, heading.number)) for heading in body]
    if body:
        parts.append((end, None))
    parts += _annexes(text, found, end if body else None, kind)
    if parts and parts[-1][1] and kind == "Article" and (footnotes := _FOOTNOTES.search(text, parts[-1][0])):
        parts.append((footnotes.start(), None))
    return parts


def recitals(text: str, end: int) -> Outline:
    """The numbered recitals before `end`."""
    opener = _RECITALS.search(text, 0, end)
    if not opener:
        return []
    numbers = _RECITAL.finditer(text, opener.start(), end)
    run = own_run([Heading(match.start(), match[1], int(match[1]), int(match[1])) for match in numbers])
    if not run or run[0].first != 1 or not LEGAL.search(text):
        return []
    enacting = _ENACTING.search(text, run[-1].start, end)
    parts: Outline = [(heading.start, Place("Recital", heading.number)) for heading in run]
    return [*parts, (enacting.start() if enacting else end, None)]


def _keyword_headings(text: str) -> dict[str, list[Heading]]:
    found = defaultdict(list)
    for keyword in _KEYWORD.finditer(text):
        role, start, is_quoted = keyword.lastgroup or "", keyword.start(), bool(keyword["quote"])
        if role == "sole":
            found["article"].append(Heading(start, "1", 1, 1, is_quoted))
        elif role in ("signature", "end"):
            if role == "signature" or keyword[role].isupper():
                found[role].append(Heading(start, "", 0, 0, is_quoted))
        else:
            is_annex = role in ("annex", "schedule")
            match = (_ANNEX_NUMBER if is_annex else _NUMBER).match(text, keyword.end())
            is_american = keyword[role].lower() == "sec."
            if match and not _is_sentence(match["rest"], is_marked=is_american or keyword[role].isupper()):
                number, value = _number(match, default="" if is_annex else "1")
                # In the United States each title counts from its own hundred, and each division anew.
                opens_title = value > 100 and value % 100 == 1 and is_american
                found[role].append(Heading(start, number, value, value, is_quoted, opens_title))
    if not found["article"] and _NUMBER_FIRST.search(text, 0, _LONGEST_PREAMBLE):
        for match in _NUMBER_FIRST.finditer(text):
            number, value = _number(match, default="1")
            role = "article" if match["article"] else "annex"
            found[role].append(Heading(match.start(), number, value, value, bool(match["quote"])))
        found["annex"].sort()
    return found


def _is_sentence(rest: str | None, *, is_marked: bool) -> bool:
    """Tells "Artikel 5 Absatz 2 gilt nicht." from a heading with its title."""
    if not rest or is_marked or _OPENS_PROVISION.match(rest):
        return False
    return bool(re.match(r"\(\w{1,3}\)|[\w.]+\s\d", rest)) or rest.rstrip().endswith((";", ":"))


def _number(match: re.Match[str], default: str) -> tuple[str, int]:
    letter = inserted_as(match) if match["latin"] else match["spaced"] or ""
    numeral = match["value"] or "1"
    if numeral.isdigit():
        value = int(numeral)
    else:
        value = (numeral not in "CL" and roman_value(numeral)) or ord(numeral[0]) - ord("A") + 1
    letter = letter or plain_number(f"0{match.groupdict().get('ordinal') or ''}")[1:].strip("º°")
    return _AFTER_CODE_LETTER.sub("", in_latin(match["number"] or default)).replace("–", "-") + letter, value


def _body(text: str, found: dict[str, list[Heading]], stops: list[int]) -> tuple[str, list[Heading], int]:
    """What the act's provisions are called, their headings, and where the last one ends."""
    signed = next((h.start for h in found["signature"] if not h.is_quoted), len(text))
    articles, articles_end = _run_until_stop(found["article"], stops, signed)
    sections, sections_end = _run_until_stop(found["section"], stops, signed)
    # Where an act has articles, "Section 1" heads a group of them.
    if len(sections) <= len(articles) or (articles and articles[0].start < sections[0].start):
        kind, run, end = "Article", articles, articles_end
    else:
        kind, run, end = "Section", sections, sections_end
    bare, bare_end = bare_sections(text, stops, run)
    if bare and (not run or bare_end < run[0].start or len(bare) > 2 * len(run)):
        return "Section", bare, bare_end
    if run and not found["signature"] and not _is_act(text, kind, run):
        return kind, [], end
    if run and end == len(text) and (footnotes := _FOOTNOTES.search(text, run[-1].start)):
        end = footnotes.start()
    return kind, run, end


def _is_act(text: str, kind: str, run: list[Heading]) -> bool:
    """Prose quotes provisions too, but after its own opening, and seldom from the first on."""
    is_whole = run[0].first == 1 and len(run) > 1
    opens_text = run[0].start < _LONGEST_TITLE
    if kind == "Article" and (is_whole or opens_text):
        return True
    return (is_whole or opens_text) and bool(LEGAL.search(text))


def _run_until_stop(headings: list[Heading], stops: list[int], signed: int) -> tuple[list[Heading], int]:
    headings = without_contents(headings[: bisect_left(headings, (signed,))]) if headings else []
    for stop in stops if headings else ():
        at = bisect_left(headings, (stop,))
        # If the very next heading carries on the count, the stop was only mentioned or quoted.
        if at and not (at < len(headings) and follows(headings[at - 1], headings[at])):
            return _run_until_restart(headings[:at], stop)
    return _run_until_restart(headings, signed)


def _run_until_restart(headings: list[Heading], end: int) -> tuple[list[Heading], int]:
    """Where the count starts again after an act's last provision, another act has begun."""
    run = own_run(headings)
    later = headings[bisect_left(headings, run[-1]) + 1 :] if run else []
    starts_again = [(h.number, h.is_quoted) for h in later[:2]] == [("1", False), ("2", False)]
    return run, later[0].start if starts_again else end


def _annexes(text: str, found: dict[str, list[Heading]], body_end: int | None, kind: str) -> Outline:
    schedules, annexes = (
        [h for h in found[role] if (h.start >= body_end if body_end else is_in_capitals(text, h.start))]
        for role in ("schedule", "annex")
    )
    # A treaty in a schedule has annexes of its own, and the other way round.
    headings = min(schedules, annexes, key=lambda run: run[0].start if run else len(text))
    # In French, the schedule of an act in sections is an "annexe".
    is_schedule = headings is schedules or (body_end and kind == "Section" and not found["section"])
    name = "Schedule" if is_schedule else "Annex"
    if any(heading.number == "H" for heading in headings):
        headings = [h._replace(first=9, last=9) if h.number == "I" else h for h in headings]
    run = own_run(without_contents([heading for heading in headings if not heading.is_quoted]))
    parts: Outline = [(heading.start, Place(name, heading.number)) for heading in run]
    if run:
        parts += [(heading.start, None) for heading in found["end"] if heading.start > run[-1].start][:1]
    return parts
