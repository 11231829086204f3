"""EUR-Lex's oldest layout, in which a footnote call is bare text, written just as a paragraph's number is."""

import re

from supergram.reading.markup.line_writer import BREAK, CALL, tidy

_NUMBER_IN_LINE = re.compile(r"\((?<=[^\n]\()(\d\d?)\)")
_LOOK_BACK = 40
_BEFORE_A_REFERENCE = re.compile(
    r"(?:(?<![/\d])\d+ ?[a-z]?"  # Article 4(1), but not Regulation 17/62(1)
    r"|\)(?:,| \w{1,4})?"  # Article 4(1) and (2)
    r"|[:;.]"  # a list run into its paragraph
    r"|\b(?:paragraph|point|recital|section|subparagraph|absatz|lid|apartado)e?s?) ?$",
    re.IGNORECASE,
)


def mend(text: str) -> str:
    """Drops the calls: numbers that count up through the text or touch a word, and name no provision."""
    last = 0

    def unless_call(match: re.Match[str]) -> str:
        nonlocal last
        number, start = int(match[1]), match.start()
        is_in_turn = 1 <= number <= last + 2 or text[max(0, start - 3) : start].isalpha()
        if not is_in_turn or _BEFORE_A_REFERENCE.search(text, max(0, start - _LOOK_BACK), start):
            return match[0]
        last = number
        return CALL

    return tidy(_NUMBER_IN_LINE.sub(unless_call, text).replace("\n", BREAK))
