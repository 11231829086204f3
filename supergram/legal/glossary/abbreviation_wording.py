"""The words with which a language introduces an abbreviation, from its abbreviations.tsv.

hereinafter  announces a short name, in brackets or not
called       may stand before the short name: "referred to as"
articles     may stand before a short name or an expansion, and belong to neither
links        words that an abbreviation usually leaves out
acts         kinds of act, after which a bracket names the legal order: "Regulation (EU)"
plurals      endings that make an abbreviation plural
possessives  endings that belong to the sentence, and not to a name: "the Board's (GB) levy"
signed       opens the place and date of a treaty: "done at"
either       joins two abbreviations in one bracket
numbers      the words for 1, 2, 3 and so on: "three-dimensional (3D)"
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from supergram.language.data import table, word_list

QUOTES = "\"'‘’“”„‚«»‹›"


class Wording(NamedTuple):
    lead_in: re.Pattern[str]
    unbracketed: re.Pattern[str] | None
    links: frozenset[str]
    stop_words: frozenset[str]
    acts: frozenset[str]
    plurals: tuple[str, ...]
    possessives: tuple[str, ...]
    either: frozenset[str]
    signed: tuple[str, ...]
    digits: dict[str, str]
    provisions: frozenset[str]


@cache
def wording(language: str) -> Wording:
    roles = {role: words for role, *words in table(language, "abbreviations.tsv")}
    hereinafter, called, articles, links, acts, plurals = (
        roles.get(role, []) for role in ("hereinafter", "called", "articles", "links", "acts", "plurals")
    )
    cue = any_of([*hereinafter, *called, *articles])
    lead_in = rf"(?:(?:{cue})(?:[\s,:]{{1,3}}|(?<=['’])|(?=[{QUOTES}]))){{0,6}}"
    name = rf"[{QUOTES}]\s?[^{QUOTES}\n]{{2,14}}[{QUOTES}]|\w[\w/&-]{{1,11}}\b"
    unbracketed = re.compile(rf"(?:{any_of(hereinafter)})[\s,:]{{1,3}}{lead_in}({name})")
    return Wording(
        re.compile(lead_in),
        unbracketed if hereinafter else None,
        frozenset(word.rstrip("'’") for word in articles + links),
        frozenset(word_list(language, "stop_words.txt")),
        frozenset(word.lower() for word in acts),
        tuple(plurals),
        tuple(roles.get("possessives", [])),
        frozenset(roles.get("either", [])),
        tuple(roles.get("signed", [])),
        {word: str(n) for n, words in enumerate(roles.get("numbers", []), 1) for word in words.split("/")},
        frozenset(
            word.lower()
            for role, *words in table(language, "provisions.tsv")
            if "title" not in role
            for word in words
        ),
    )


def any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=len, reverse=True)
    return "|".join(r"\s".join(map(re.escape, phrase.split())) for phrase in longest_first) or "(?!)"
