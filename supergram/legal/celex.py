"""CELEX numbers, by which EUR-Lex names an act: 32015L2366, or consolidated, 02015L2366-20240408."""

import re

_CELEX = re.compile(
    r"(?<![0-9A-Z])[0-9CE](?:19|20)\d\d[A-Z]{1,2}\d{3,4}(?:R?\(\d\d\))?(?:-\d{8})?(?![0-9A-Z])"
)


def celex_in(name: str) -> str | None:
    """The CELEX number in a file's name or a record's id."""
    match = _CELEX.search(name.upper().replace("%3A", ":"))
    return match[0] if match else None
