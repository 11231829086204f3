"""The words that give an act its structure, from every language's `provisions.tsv`.

article, section, annex, schedule   open the heading of that provision
sole                                the whole heading of an act's only article
first                               stands for the number 1
inserted                            stand for a, b, c and so on after a number, in that order
range                               joins the numbers of sections that share a line
division                            opens a heading between provisions, such as a chapter's
recitals, enacting                  open and close the recitals
signature                           opens the closing formula
end                                 heads matter that is printed after an act and is no part of it
journal                             the Official Journal, as footnotes cite it
legal                               tell legislation from other numbered text
citation                            gives an act its short title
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
def _rows(role: str) -> list[tuple[str, ...]]:
    paths = sorted(Path(languages.__file__).parent.glob(f"*/{_FILE}"))
    return [row[1:] for path in paths for row in languages.table(path.parent.name, _FILE) if row[0] == role]
