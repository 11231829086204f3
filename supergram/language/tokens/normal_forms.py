"""How words are spelled for comparison."""

import re
import unicodedata
from functools import lru_cache

INVISIBLES = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
HYPHENS = "-\u2010\u2011\ufe63\uff0d"
# The figure dash, the en dash and the minus sign are hyphens inside a word. An em dash never is.
DASHES = "\u2012\u2013\u2212"
APOSTROPHES = "'\u2019\u02bc"

_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys(INVISIBLES, "")
    | dict.fromkeys(APOSTROPHES, "'")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
# A pattern for each, since a search that starts with one literal is several times faster.
_AS_HYPHEN = {dash: re.compile(rf"{dash}(?<=\S.)(?=[^\W_])") for dash in DASHES}
_AS_HYPHEN |= {hyphen: re.compile(hyphen) for hyphen in HYPHENS[1:]}


def tidy(form: str) -> str:
    """A form in NFC, with plain hyphens and apostrophes, and nothing invisible."""
    if form.isascii():
        return form
    return with_plain_hyphens(unicodedata.normalize("NFC", form.translate(_PLAIN_CHARACTERS)))


def with_plain_hyphens(text: str) -> str:
    """Every offset stays as it is."""
    for character, pattern in _AS_HYPHEN.items():
        if character in text:
            text = pattern.sub("-", text)
    return text


@lru_cache(maxsize=1 << 17)
def normalise(form: str) -> str:
    """A form as it is compared: tidy, and in lower case."""
    return tidy(form.lower())


def comparable(term: str) -> str:
    """A whole term as it is compared."""
    return " ".join(tidy(term.lower()).split())


def wording(definition: str) -> str:
    """A definition as it is compared: without what a new layout or a new place in a list would change."""
    return "".join(filter(str.isalnum, definition.lower()))
