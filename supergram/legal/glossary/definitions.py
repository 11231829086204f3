"""The terms that a document defines, each with its definition."""

from typing import NamedTuple

from supergram.legal.glossary.definition_extent import find_ends
from supergram.legal.glossary.definition_heads import Head, find_heads
from supergram.legal.glossary.definition_wording import Wording, wording_of
from supergram.legal.provisions import Provisions

# A longer definition says something of its own, whatever it cites.
_LONGEST_REFERENCE = 400
_SPARE_WORDS = 4


class Definition(NamedTuple):
    """`definition` is `text[start:end]`. `refers_elsewhere` if it only points to another act."""

    term: str
    definition: str
    provision: str | None
    start: int
    end: int
    refers_elsewhere: bool


def find_definitions(text: str, language: str) -> list[Definition]:
    """One document's definitions in their order, with a row for each term of those that define several."""
    wording = wording_of(language)
    # With a break before it the first line is like any other, and every offset is one too high.
    lines = "\n" + (text if "\n" in text else text.replace("\r", "\n"))
    heads = find_heads(lines, wording)
    if not heads:
        return []
    provisions = Provisions(text)
    definitions = []
    for head, after in zip(heads, find_ends(lines, heads), strict=True):
        if after <= head.body:
            continue
        start, end = head.start - 1, after - 1
        rest = text[start:end], provisions.at(start), start, end, _only_refers(lines, head, after, wording)
        definitions += [Definition(term, *rest) for term in head.terms]
    return definitions


def _only_refers(text: str, head: Head, end: int, wording: Wording) -> bool:
    if end - head.body > _LONGEST_REFERENCE or text.find("\n", head.body, end) >= 0:
        return False
    pointer = wording.pointer.search(text, head.start - 1, end)
    if not pointer:
        return False
    restated = text[head.body : pointer.start() + 1].split()
    if len(restated) > len(head.terms[0].split()) + _SPARE_WORDS:
        return False
    act = wording.act.search(text, pointer.end(), end)
    return bool(act and not act["this"] and not wording.addition.search(text, pointer.end(), end))
