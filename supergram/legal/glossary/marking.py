"""All that some texts define or abbreviate, in plain values, so that a child process needs no Arrow."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from supergram.legal.citing import Act, Citer
from supergram.legal.glossary.abbreviations import find_abbreviations
from supergram.legal.glossary.definitions import Definitions
from supergram.legal.structure import Structure

_BARREN = "{} is headed as definitions, but almost none was found in it. Its terms may be missing."
_BRACKETED = re.compile(r"[^\S\n]*\(([^\d\n()]{2,120})\)[^\S\n]*$", re.MULTILINE)

# Its row in a batch, its document, title and CELEX number, its offset, its structure, and its text in UTF-8
Piece = tuple[int, str, str | None, str | None, int, str | None, bytes]


class Marking(NamedTuple):
    marks: list[tuple[str, str, str, int]]  # document, term, expansion and frequency
    definitions: list[tuple[object, ...]]  # rows of that table
    warnings: dict[int, str]  # by row
    defined: list[tuple[int, int, str, str]]  # row, start, term, and its translation in brackets


def mark(pieces: Iterable[Piece], language: str) -> Marking:
    marks, definitions, warnings, defined = marking = Marking([], [], {}, [])
    for row, document, title, celex, offset, stored, encoded in pieces:
        text, structure = encoded.decode(), Structure.from_json([stored])
        found = Definitions(text, language, structure and structure.counted_from(offset))
        citer = Citer(Act(document, title, celex, language), text, found.provisions)
        for term, definition, provision, start, end, *rest in found.rows:
            span = start + offset, end + offset
            definitions.append(
                (document, language, term, definition, provision, *span, *rest, citer.at(start))
            )
            marks.append((document, term, "", 1))
            bracketed = _BRACKETED.match(text, end)
            defined.append((row, start, term, bracketed[1] if bracketed else ""))
        if barren := found.barren_articles():
            warnings[row] = _BARREN.format(barren[0] + f" (and {len(barren) - 1} more)" * (len(barren) > 1))
        marks += [(document, *abbreviation) for abbreviation in find_abbreviations(text, language)]
    return marking
