"""The words that give an act its structure, from every language's `provisions.tsv`.

article, section, annex, schedule   open the heading of that provision
article after, annex after          do so after its number
alphabet                            the labels that stand for a, b, c and so on
sole                                the whole heading of an act's only article
first                               stands for the number 1
inserted                            stand for a, b, c and so on after a number, in that order
range                               joins the numbers of sections that share a line
division                            open the headings of a part, title, chapter and section, then of others
recitals, enacting                  open and close the recitals
signature                           opens the closing formula
end                                 heads matter that is printed after an act and is no part of it
journal                             the Official Journal, as footnotes cite it
legal                               tell legislation from other numbered text
citation                            gives an act its short title, or enacts it
contract                            tells a contract from other numbered text
title, contract title               stand in the name of an act, or of a contract
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from supergram.language import data as languages

SPACE = r"[^\S\n]"
# Text that was saved from a web page or from Markdown keeps such marks before its headings.
LINE_START = r"\n[ \t\r\f\xa0\u2000-\u200a\u202f\ufeff_#]*+"
OPENING_QUOTES = "‘“\"«„'‚"

_ORDINAL = re.compile(r"(?<=\d)\.(?:[oº](?:-([A-Z]))?|([a-z]))(?!\w)")
_FILE = "provisions.tsv"


def words(role: str) -> list[str]:
    return sorted({word for row in _rows(role) for word in row}, key=lambda word: (-len(word), word))


def any_of(*roles: str) -> str:
    """A pattern for the roles' words, as they are written, opening a sentence or in capitals."""
    written = [word for role in roles for word in words(role)]
    forms = dict.fromkeys(
        form for word in written for form in (word, word[0].upper() + word[1:], word.upper())
    )
    # Grouped by initial, since `re` tries one alternative after another.
    rests = defaultdict(list)
    for form in forms:
        pattern = f"{SPACE}+".join(map(re.escape, form.split()))
        initial = re.escape(form[0])
        rests[initial].append(pattern.removeprefix(initial))
    return "(?:" + "|".join(f"{initial}(?:{'|'.join(own)})" for initial, own in rests.items()) + ")"


@cache
def insertion_letters() -> dict[str, str]:
    """The French "Article 4 bis" is the English "Article 4a"."""
    return {word: chr(ord("a") + rank) for row in _rows("inserted") for rank, word in enumerate(row)}


@cache
def latin_letters() -> dict[str, str]:
    """The Greek point (στ) is the English (f)."""
    return {label: chr(ord("a") + rank) for row in _rows("alphabet") for rank, label in enumerate(row)}


def in_latin(letters: str) -> str:
    known = latin_letters()
    return (
        letters
        if letters.isascii()
        else known.get(letters) or "".join(known.get(one, one) for one in letters)
    )


def plain_number(heading: str) -> str:
    """Without the marks of an ordinal: "4a" for the Croatian "4.a" and the Portuguese "4.º-A"."""
    return _ORDINAL.sub(lambda match: (match[1] or match[2] or "").lower(), heading)


def inserted_as(match: re.Match[str]) -> str:
    """For its group `latin`. Dutch law has both a 31a and a 31bis, so what touches its number stays."""
    word = match["latin"].lower()
    return word if match.string[match.start("latin") - 1].isdigit() else insertion_letters()[word]


@cache
def _rows(role: str) -> list[tuple[str, ...]]:
    paths = sorted(Path(languages.__file__).parent.glob(f"*/{_FILE}"))
    return [row[1:] for path in paths for row in languages.table(path.parent.name, _FILE) if row[0] == role]


def division_name(match: re.Match[str]) -> str:
    """In English, from a match of DIVISION_NAME: "Chapter II" for "KAPITEL II"."""
    word, number = match["division"].lower(), match["division_number"]
    return f"{_english_divisions().get(word, word.title())} {'1' if number == 'premier' else number}"


@cache
def _english_divisions() -> dict[str, str]:
    names = ("Part", "Title", "Chapter", "Section")
    return {word.lower(): name for row in _rows("division") for word, name in zip(row, names, strict=False)}


DIVISION_NAME = (
    rf"(?P<division>{any_of('division')}){SPACE}+"
    rf"(?P<division_number>\d(?:\.?\d)*+[a-zA-Z]?|[IVXL]+[a-z]?(?:\.\d+)?|[A-Z]+|premier)\b"
    rf"(?:{SPACE}+{any_of('inserted')})?"
)
# What follows the number in a heading, and not in a sentence.
TITLE_OR_END = rf"\.?(?:{SPACE}*$|(?:{SPACE}+|[—–])[^\sa-zà-ÿ(\d][^\n]*+(?<![.,;:])(?<![.,;:]\r)$)"
