"""What opens a unit of a legal text, and so a line."""

import re

_MARK = r"(?:\d{1,3}[a-z]?(?:\.\d{1,3})*|[a-zA-Z]|[ivxl]{2,6}|[IVXL]{2,6}|([a-z])\1)(?:\.\d{1,2})?"
BULLETS = "•◦▪■●○‣·"
LABEL = re.compile(rf"[‘“\"«]?(?:\(?{_MARK}[.)]|\d{{1,3}}(?:\.\d{{1,3}})+|[-–—*{BULLETS}])(?=\s|$)")
HEADING = re.compile(
    r"[‘“\"«]?(?:art(?:icle|ikel|ículo|icolo|igo|\.)|chap(?:ter|itre)|kapitel|hoofdstuk|capítulo|capo"
    r"|section|abschnitt|afdeling|sección|tit(?:le|re|el)|título|part|annexe?|anhang|bijlage|anexo|schedule)"
    r"\s+(?:\d+\s?[a-z]{0,6}|[IVXL]+|premier)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"(?:[.;:][’”\"»)]*|[;,] (?:and|or|et|ou|und|oder|en|of|y|o)|[^)\d],|—)$")


def opens_item(before: str, line: str) -> bool:
    """Whether `line` starts with a label, and not with the end of a reference such as "Article 3 (1)"."""
    return bool(LABEL.match(line) and _CLAUSE_END.search(before[-12:]))
