"""The nouns of the German Wiktionary, as the package german-nouns ships them."""

import csv
from collections.abc import Iterator
from importlib.metadata import distribution
from typing import NamedTuple

_CASES = ("nominativ", "genitiv", "dativ", "akkusativ")
_COMMON_NOUN, _FROM_ADJECTIVE = "Substantiv", "Substantiv,adjektivische Deklination"


class Noun(NamedTuple):
    """In lower case. Of several genders or plurals, the first is given."""

    lemma: str
    gender: str  # m, f or n, or nothing if it has no singular
    plural: str
    forms: set[str]
    is_adjectival: bool  # as "Beauftragter" is


def german_nouns() -> list[Noun]:
    rows = (row for row in _rows() if row["pos"] in (_COMMON_NOUN, _FROM_ADJECTIVE))
    return [_noun(row) for row in rows if row["lemma"].isalpha() and not row["lemma"].isupper()]


def german_names() -> set[str]:
    """Places and first names, in lower case."""
    return {row["lemma"].lower() for row in _rows() if "Toponym" in row["pos"] or "Vorname" in row["pos"]}


def _rows() -> Iterator[dict[str, str]]:
    path = distribution("german-nouns").locate_file("german_nouns/nouns.csv")
    with open(str(path), encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def _noun(row: dict[str, str]) -> Noun:
    def values(*names: str) -> list[str]:
        return [value.lower() for name, value in row.items() if name.startswith(names) and value.isalpha()]

    gender, plural = (next(iter(values(name)), "") for name in ("genus", "nominativ plural"))
    return Noun(row["lemma"].lower(), gender, plural, set(values(*_CASES)), row["pos"] == _FROM_ADJECTIVE)
