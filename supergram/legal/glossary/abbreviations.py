"""The abbreviations that a document introduces, with their expansions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from supergram.language.tokens.normal_forms import with_plain_hyphens
from supergram.legal.glossary.abbreviation_counts import count_abbreviations
from supergram.legal.glossary.abbreviation_spelling import expansion_start
from supergram.legal.glossary.abbreviation_tails import without_citation, without_possessives
from supergram.legal.glossary.abbreviation_wording import QUOTES, Wording, wording

_LONGEST_ABBREVIATION = 15
_LONGEST_SPACED = 12
_LONGEST_EXPANSION = 160
_LABEL_REACH = 1000
_LEAST_GAIN = 1.4  # A word is at least so many times as long as its abbreviation.


# A pattern for each bracket, since a search that starts with one literal is several times faster.
# Legislation has a label such as "(a)", "(2.1)" or "(iii)" on most lines, so the patterns skip them,
# and measurements too.
_NO_LABEL = r"(?![a-z](?:[)\]]|\.(?![a-z]\.))|\W[)\]]|[\d.,]{1,9}+(?:[a-z]?[)\]]|[\s°′])|[ivxl]{2,6}+[).\]])"
_CAPITAL = "[A-ZÀ-Þ]"
# Most other brackets hold prose or a citation. One is worth reading if it follows a capital, starts
# with a very short or oddly written word, or has a word with two capitals.
_PROMISING = (
    rf"(?:(?<={_CAPITAL}\s.)|(?<={_CAPITAL}[s\d’”']\s.)|(?<={_CAPITAL}[-\d]\d\s.)"
    rf"|(?=[^\s)\];,]{{1,6}}+(?: [A-Z])?[)\];,]|[^\s)\]]{{1,9}}[A-Z\d/]|[A-Z]-"
    rf"|(?:[^)\]\nA-ZÀ-Þ]{{0,80}}+{_CAPITAL}){{1,8}}?[a-z.-]{{0,3}}+{_CAPITAL}(?![A-Z]?/\d)))"
)
_OPENING = rf"(?<=[^\n\d)].){_NO_LABEL}{_PROMISING}"
# It only looks at what a bracket holds, so that a bracket inside it gets its turn.
_ROUND = re.compile(rf"\({_OPENING}(?=([^()\n]{{1,160}}+(?:\([^()\n]{{1,9}}\)[^()\n]{{0,80}}+){{0,3}})\))")
_SQUARE = re.compile(rf"\[{_OPENING}([^\[\]\n]{{2,160}}+)\]")
_ELIDED = re.compile(r"^\w{1,4}['’]")
_QUOTED = re.compile(rf"[{QUOTES}](.+?)[{QUOTES}](?!\w)")
_ASIDE = re.compile(r"[;,:] | ?= ?|;")
_DOTTED = re.compile(r"(?:[a-z]\.){2,4}")
_CITED = re.compile(r"\S+\.(?:,? \d| [IVX]+\b)")  # "S.C., 1996, c. 19"
_OPERATOR = re.compile(r"[=×÷*^≤≥∑√]")
_SHAPE = re.compile(r"\w[\w./&+,'’()-]*(?: [\w./&+()-]+)?")
_NUMERAL = re.compile(r"[IVX]+(?:\.\d+)?|\d+/\d.*|[a-z]{1,4}\.? ?\d+\.\d.*")
_CLAUSE_END = re.compile(r"[;:?!.](?:(?<=;)|(?<!\.)\s|(?<=\w\w\.|.[)\]]\.)\s(?![a-z]))")
# The bracket is part of an act's number, or of a formula: "(EU) No 12/2031", "(CN)Cl".
_GOES_ON = re.compile(r"\s(?:[Nn][or°º.]{1,3}\s?\d|\d{1,4}/\d)|[A-Z]")


class Abbreviation(NamedTuple):
    abbreviation: str
    expansion: str
    frequency: int


def find_abbreviations(text: str, language: str) -> list[Abbreviation]:
    """Each distinct pair, ignoring case, as first written and in order of appearance."""
    text, cues = with_plain_hyphens(text), wording(language)
    pairs: dict[tuple[str, str], tuple[str, str]] = {}
    for _, written, explained in sorted(_introductions(text, language)):
        short, long = without_possessives(written, explained, cues)
        pairs.setdefault((short.lower(), long.lower()), (short, long))
    if not pairs:
        return []
    counts = count_abbreviations(text, (short for short, _ in pairs.values()), cues)
    return [Abbreviation(short, long, max(1, counts[short])) for short, long in pairs.values()]


def _introductions(text: str, language: str) -> Iterator[tuple[int, str, str]]:
    cues = wording(language)
    for match in chain(
        _ROUND.finditer(text), _SQUARE.finditer(text, max(text.find("["), 0), text.rfind("]") + 1)
    ):
        if pair := _read_bracket(text, match, language):
            yield match.start(), *pair
    for match in cues.unbracketed.finditer(text) if cues.unbracketed else ():
        short = _name_in(match[1], language)
        if _is_short(short) and (found := _expansion_before(short, text, match.start(), language)):
            yield match.start(), short, found


def _read_bracket(text: str, bracket: re.Match[str], language: str) -> tuple[str, str] | None:
    start, name = bracket.start(), _name_in(bracket[1], language)
    if len(name) == 1 and "=" not in bracket[1]:
        return _single_letter(name, text, start, wording(language))
    end = bracket.end(1) + 1
    for short in () if _GOES_ON.match(text, end) else _shorts_in(bracket[1], language):
        if (text[start - 1].isspace() or short.isupper() or _capitals(short) > 1) and (
            long := _expansion_before(short, text, start, language)
        ):
            # A word that both end in belongs to both: "artificial intelligence systems (AI systems)".
            return name if name == f"{short} {long.split()[-1]}" else short, long
    if len(name) <= 5:
        return None
    return _abbreviation_before(name, text, start, language) or _pair_inside(bracket[1], name, language)


@lru_cache(maxsize=4096)
def _shorts_in(content: str, language: str) -> tuple[str, ...]:
    """What may be the abbreviation in a bracket, the likeliest first."""
    if _CITED.match(content):
        return ()
    name = _name_in(content, language)
    shorts = [name] if _is_short(name) or _DOTTED.fullmatch(content) else []
    # One of several things: "(HF group)", "(COX or PGHS)", "(n = 12; HF)".
    first, *others = name.split() or [""]
    is_first = len(others) == 1 and others[0].islower() and others[0].isalpha()
    is_first |= len(others) == 2 and others[0] in wording(language).either and _is_short(others[1])
    before, _, last = content.replace(";", ",").rpartition(", ")
    is_last = ";" in content or "=" in before
    items = [first] * is_first + [_tidy(last)] * is_last
    return (*shorts, *(item for item in items if item != name and _capitals(item) > 1 and _is_short(item)))


def _capitals(name: str) -> int:
    return sum(map(str.isupper, name))


def _pair_inside(content: str, long: str, language: str) -> tuple[str, str] | None:
    """Both in one bracket: "(gross domestic product, GDP)"."""
    parts = _ASIDE.split(content, maxsplit=2)
    if len(parts) < 2 or len(parts[1]) > _LONGEST_ABBREVIATION:
        return None
    short = _tidy(parts[1])
    return (short, long) if _spells_all(short, long, language) else None


@lru_cache(maxsize=4096)
def _name_in(content: str, language: str) -> str:
    """What a bracket holds, without its lead-in, its quotation marks and any aside."""
    cues = wording(language)
    name = cues.lead_in.sub("", content.strip(), count=1)
    if quoted := _QUOTED.match(name):
        name = cues.lead_in.sub("", quoted[1].strip(), count=1)
    return _tidy(_ASIDE.split(name, maxsplit=1)[0])


def _single_letter(letter: str, text: str, start: int, cues: Wording) -> tuple[str, str] | None:
    """One capital after a word with that initial, unless it is one of a run of labels."""
    words = text[max(0, start - 40) : start].rsplit(None, 1)
    word = words[-1] if words else ""
    if not letter.isupper() or word[:1].upper() != letter or len(word) < 4 or not word.isalpha():
        return None
    if {word.lower(), word.lower()[:-1]} & (cues.provisions | cues.stop_words) or text[start - 1] != " ":
        return None
    nearby = text[max(0, start - _LABEL_REACH) : start + _LABEL_REACH]
    if all(f"({chr(ord(letter) + step)})" not in nearby for step in (-1, 1)) and re.search(
        rf"\s{letter}[\s,.-]", nearby
    ):
        return letter, word
    return None


def _tidy(words: str) -> str:
    return " ".join(words.split()).strip(QUOTES + " ")


@lru_cache(maxsize=4096)
def _is_short(name: str) -> bool:
    if not 2 <= len(name) <= _LONGEST_ABBREVIATION or (len(name) > 4 and name.islower() and name.isalpha()):
        return False
    if (
        not _SHAPE.fullmatch(name)
        or _NUMERAL.fullmatch(name)
        or (" " in name and len(name) > _LONGEST_SPACED)
    ):
        return False
    capitals, small = _capitals(name), sum(map(str.islower, name))
    if capitals > 1:
        return small <= capitals or not re.search("[ ’']", name[:-2])
    if " " in name or name.endswith("."):
        return bool(re.fullmatch("[a-z]{2,4} [A-Z]", name))  # "apo E"
    return 0 < capitals + small <= 4 or (capitals == 1 and "-" in name)


def _clause_before(text: str, end: int, short: str, language: str) -> str:
    start = max(0, end - _LONGEST_EXPANSION)
    window = text[start:end].rstrip(" \xa0,–—-([")
    if _capitals(short) > 1 and not any(map(str.isdigit, short)):
        window = without_citation(window, language)
    clause = _CLAUSE_END.split(window.rpartition("\n")[2].rpartition("\t")[2])[-1]
    # Without a boundary, the window may start in the middle of a word.
    return " ".join(clause.split()[1 if start and clause == window else 0 :])


def _expansion_before(short: str, text: str, end: int, language: str) -> str:
    clause = _clause_before(text, end, short, language)
    cues, last = wording(language), clause.rpartition(" ")[2]
    if short.islower() and short in cues.stop_words:
        return ""
    # After a full stop, as against "Inc.", a bracket belongs to the sentence: a source or a translation.
    if last.endswith(".") and (len(last) > 5 or not last[0].isupper() or not short.isupper()):
        return ""
    # "Regulation (EU)" names a legal order, and "General Data Protection Regulation (GDPR)" the act.
    if last.lower() in cues.acts and last[0].upper() not in short:
        return ""
    start = expansion_start(short, clause, language)
    long = "" if start is None else _tidy(clause[start:])
    return long if _explains(long, short) else ""


def _abbreviation_before(long: str, text: str, end: int, language: str) -> tuple[str, str] | None:
    """The other order: "ECB (European Central Bank)"."""
    words = text[max(0, end - _LONGEST_ABBREVIATION - 4) : end].rsplit(None, 1)
    if not words or words[-1][1:].islower() or words[-1][-1] in ",.;:)":
        return None
    short = _ELIDED.sub("", _tidy(words[-1]))
    if not any(map(str.isdigit, short)):
        long = without_citation(long, language)
        if long[-1:].isdigit():
            return None
    return (short, long) if _spells_all(short, long, language) else None


def _spells_all(short: str, long: str, language: str) -> bool:
    return (
        _capitals(short) > 1
        and _explains(long, short)
        and (long[0].lower() in short.lower() or not long[0].isascii())
        and _is_short(short)
        and expansion_start(short, long, language) == 0
    )


def _explains(long: str, short: str) -> bool:
    """An expansion is longer than its abbreviation, does not use it, and closes its brackets."""
    return (
        len(long) > len(short) + 1
        and not _is_formula(long, short)
        and short.lower() not in long.lower().split()
        and long.count("(") == long.count(")")
        and long.find("(") <= long.find(")")
        and long.count("[") == long.count("]")
    )


def _is_formula(long: str, short: str) -> bool:
    """Or another symbol, as in "VaR (VaRavg)", or another spelling of a name."""
    if " " in long:
        return bool(_OPERATOR.search(long))
    has_index = long.startswith(short) and _capitals(short) > 1 and not long.isupper()
    is_code = long.isupper() and any(map(str.isdigit, long))
    return has_index or is_code or len(long) < _LEAST_GAIN * len(short) or bool(_OPERATOR.search(long))
