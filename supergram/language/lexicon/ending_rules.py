"""Read each language's inflection.tsv, which docs/headwords.md describes."""

import re
from functools import cache
from typing import NamedTuple

from supergram.language import data as languages

_NOTHING, _THE_KEY = "-", "="


class Rule(NamedTuple):
    label: str
    pattern: re.Pattern[str]
    ending: str
    key_pattern: re.Pattern[str]

    def apply(self, word: str, key: str = "") -> str | None:
        """The word with its new ending, or None if the rule is not for it. Of "a-b", only "b" is matched."""
        start, hyphen, last = word.rpartition("-")
        if not (match := self.pattern.search(last)) or not self.key_pattern.search(key):
            return None
        if self.ending == _THE_KEY:
            return key
        return start + hyphen + last[: match.start()] + self.ending + last[match.end() :]


@cache
def rules(language: str, kind: str, *labels: str) -> tuple[Rule, ...]:
    """Those of one kind, in their order. With `labels`, only those that have one of them."""
    rows = (row[1:] for row in languages.table(language, "inflection.tsv") if row[0] == kind)
    return tuple(_rule(*row) for row in rows if not labels or row[0] in labels)


def _rule(label: str, pattern: str, ending: str = _NOTHING, key_pattern: str = "") -> Rule:
    return Rule(label, re.compile(pattern), "" if ending == _NOTHING else ending, re.compile(key_pattern))
