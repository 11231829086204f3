"""How to cite a PDF, Word or Markdown file, whose metadata is often missing or meaningless."""

import re

from supergram.reading.citation import Citation, cite_act

_OPENING_CHARACTERS = 4000
_OPENING_LINES = 8
_TITLE_LINES = 5
_LONGEST_TITLE = 400
_NO_TITLE = re.compile(
    r"^(?:Microsoft \w+ - |untitled|unspecified|sans titre|(?:word )?document ?\d*$|title$)"
    r"|\.(?:doc[xm]?|pdf|rtf|odt|txt|tex|dvi|xml|html?|indd|qxd|fm)$|^\S*[_\d\\]\S*$|^[\W\d]*$",
    re.IGNORECASE,
)
_DATE_LINE = re.compile(r"\w{2,3} \d\d?\S{0,2} .{3,20} \d{4}")


def cite(text: str, *titles: str | None) -> Citation:
    """By the heading of an EU act, or else the first real one of `titles`, or else the first line."""
    lines = text[:_OPENING_CHARACTERS].splitlines()
    if act := _act(lines):
        return act
    for title in (*titles, *lines[:1]):
        title = " ".join((title or "").split())
        if len(title) <= _LONGEST_TITLE and not _NO_TITLE.search(title):
            return Citation(title)
    return Citation()


def _act(lines: list[str]) -> Citation | None:
    for at, line in enumerate(lines[:_OPENING_LINES]):
        heading = [line]
        for following in lines[at + 1 : at + _TITLE_LINES]:
            if not (following[:1].islower() or _DATE_LINE.fullmatch(heading[-1])):
                break
            heading.append(following)
        citation = cite_act("\n".join(heading))
        # A sentence, or the subject of a report, may also begin with an act's name.
        is_heading = line[:9].isupper() or (at == 0 and not line.endswith("."))
        if citation.celex and citation.date and is_heading:
            return citation
    return None
