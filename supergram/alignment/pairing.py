"""Which documents may be translations of each other, by what is known of them without reading them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from supergram.arrays.strings import python_strings
from supergram.corpus.clues import SOURCE, TARGET
from supergram.corpus.segment import Segment
from supergram.language.naming import names_of
from supergram.reading.formats import FORMATS

DEFAULT_SOURCE = "en"

_CLASH = re.compile(r"(?:~\w+)+$")  # What the catalog adds to a name that two documents have
_EXTENSION = re.compile(rf"(?:{'|'.join(map(re.escape, FORMATS))})\b")
_REGIONS = "at|be|br|ca|ch|cy|cz|dk|ee|gb|gr|ie|lu|mx|se|si|uk|us"
_WORD = re.compile(r"[^\W\d_]+|\d+")


class Pair(NamedTuple):
    """The lines of a memory's sides match already."""

    document: str
    other_document: str
    is_memory: bool


class _Version(NamedTuple):
    document: str
    language: str
    is_source: bool


def pairs_with(language: str, segments: Iterable[Segment], wanted: str | None) -> dict[str, list[Pair]]:
    """The documents in one language with their originals, by the language of those."""
    works: dict[str, set[_Version]] = defaultdict(set)
    words = Counter[str]()
    for segment in segments:
        words[segment.language] += segment.size.own_words
        for work, version in _versions(segment):
            works[work].add(version)
    stated = Counter(one.language for versions in works.values() for one in versions if one.is_source)
    by_size = sorted(words, key=lambda code: (-stated[code], code != DEFAULT_SOURCE, -words[code], code))
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for work, versions in works.items():
        present = {one.language for one in versions}
        if language in present and len(present) > 1 and (not wanted or wanted in present):
            source = wanted or next(code for code in by_size if code in present)
            if source != language:
                ours, theirs = (
                    sorted(one.document for one in versions if one.language == code)
                    for code in (source, language)
                )
                pairs[source] += _matched(ours, theirs, source, language, is_memory=work.startswith(SOURCE))
    return {source: sorted(own) for source, own in sorted(pairs.items()) if own}


def _versions(segment: Segment) -> Iterator[tuple[str, _Version]]:
    parts = segment.parts
    rows = np.flatnonzero(parts.is_own & (parts.offsets == 0))
    names = python_strings(parts.documents, rows)
    works = python_strings(segment.works.names, rows) if len(segment.works.names) else [""] * len(rows)
    for name, work in zip(names, works, strict=True):
        version = _Version(name, segment.language, work.startswith(SOURCE))
        yield work.replace(TARGET, SOURCE) or f"/{_bare_name(name, segment.language)}", version


def _matched(
    ours: list[str], theirs: list[str], source: str, language: str, *, is_memory: bool
) -> list[Pair]:
    """Where an act has several files in one language, such as its annexes, their names must match too."""
    if is_memory or len(ours) == len(theirs) == 1:
        return [Pair(ours[0], other, is_memory) for other in theirs if other != ours[0]]
    by_name = {_bare_name(name, source): name for name in reversed(ours)}
    others = {_bare_name(name, language): name for name in reversed(theirs)}
    return [
        Pair(by_name[bare], name, is_memory)
        for bare, name in others.items()
        if by_name.get(bare, name) != name
    ]


def _bare_name(name: str, language: str) -> str:
    """The same for "en/Act.pdf", "act_FR-ca.docx" and "Act (French).txt", each in its own language."""
    name = _marker(language).sub(" ", _EXTENSION.sub(" ", _CLASH.sub("", name).lower()))
    return " ".join(_WORD.findall(name))


@cache
def _marker(language: str) -> re.Pattern[str]:
    letter = r"[^\W\d_]"
    return re.compile(
        rf"(?<!{letter})(?:{'|'.join(names_of(language))})(?:[-_](?:{_REGIONS}|{language}))?(?!{letter})"
    )
