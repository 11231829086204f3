"""CELEX numbers, by which EUR-Lex names an act: 32015L2366, or consolidated, 02015L2366-20240408.

The grammar follows EUR-Lex's pages "CELEX number" and "Types of documents in EUR-Lex".
"""

import re
from typing import NamedTuple
from urllib.parse import unquote

# A file's name has _ for /.
_TREATY_PART = r"[/_](?:TXT|TTE|TOC|ACT|AFI|ANN|APP|DCL|DNA|PRO|LET|DEC)(?:[/_]\d\d(?!\d))?"
_CELEX = re.compile(
    rf"""(?<![0-9A-Z])
    (?P<sector>[0-9CE])
    (?P<act>
        (?:19|20)\d\d (?P<kind>[A-Z]{{1,2}})
        (?:
            (?<=7\d{{4}}[A-Z]) \d{{4}}[A-Z]{{3}}_\d+    # a member state's measure that transposes an act
            | \d{{3,6}} | {_TREATY_PART}
        )
        (?:\(\d\d\d?\))?                                # one of several documents with that number
        (?:R\(\d\d\))?                                  # a corrigendum
    )
    (?:-(?P<version>\d{{8}}))?
    (?![0-9A-Z])""",
    re.VERBOSE,
)
# Treaties, agreements, legislation and complementary legislation: sector 0 holds their consolidations.
_CONSOLIDATED = "01234"
# Sectors 2, 3 and 4 each number their own decisions and "other acts".
_KINDS_IN_SEVERAL_SECTORS = ("D", "X")


class Celex(NamedTuple):
    """`act` is the same for an act and its consolidated versions. `version` is a date, or empty."""

    act: str
    version: str = ""
    may_name_another_act: bool = False


def celex_in(name: str) -> str | None:
    """The CELEX number in a file's name, an address or a record's id."""
    match = _CELEX.search(unquote(name).upper())
    return re.sub(_TREATY_PART, lambda part: part[0].replace("_", "/"), match[0]) if match else None


def parse_celex(number: str) -> Celex:
    """What is no CELEX number names an act of its own."""
    if not (match := _CELEX.fullmatch(celex_in(number) or "")):
        return Celex(number.upper())
    if match["sector"] not in _CONSOLIDATED:
        return Celex(match["sector"] + match["act"], match["version"] or "")
    is_adopted = match["sector"] != "0"
    return Celex(
        match["act"], match["version"] or "", is_adopted and match["kind"] in _KINDS_IN_SEVERAL_SECTORS
    )
