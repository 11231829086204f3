"""Findings that a team has accepted. Each line of the file is "kind: term" or "kind: term @ place"."""

import os
from collections.abc import Iterable

from supergram.language.tokens.normal_forms import comparable
from supergram.model.errors import UnreadableError, reading_option
from supergram.model.finding import KINDS, Finding
from supergram.reading.decoding import decode_lines


class Waivers:
    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._waived: set[tuple[str, str, str]] = set()
        for path in paths:
            with reading_option(path) as stream:
                self._waived.update(
                    _waiver(line, number)
                    for number, line in enumerate(decode_lines(stream), 1)
                    if line.strip()[:1] not in ("", "#")
                )

    def hold(self, finding: Finding) -> bool:
        """A place is a document, a provision, or the article that holds that."""
        provision = finding.provision or ""
        places = ("", finding.document, provision, provision.partition("(")[0])
        return any(
            (finding.kind, comparable(finding.term), comparable(place)) in self._waived for place in places
        )


def _waiver(line: str, number: int) -> tuple[str, str, str]:
    kind, _, rest = line.partition(" #")[0].partition(":")
    term, _, place = rest.partition(" @")
    if (kind := comparable(kind)) not in KINDS or not term.strip():
        raise UnreadableError(
            f"line {number} is no waiver. Write a kind and a term, as in `unused: grain silo`."
        )
    return kind, comparable(term), comparable(place)
