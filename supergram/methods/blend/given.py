"""Defined and known terms are counted wherever they occur, whatever their frequency or shape."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import python_strings, take_strings
from supergram.arrays.types import Indices, Mask
from supergram.counting.finders import LiteralFinder
from supergram.counting.passes import Pass
from supergram.counting.tally import Tally
from supergram.counting.windows import Content
from supergram.language import data as languages
from supergram.language.tokens.normal_forms import tidy


class Given(NamedTuple):
    """Some terms, the list that each occurs in, and whether it is defined there."""

    terms: pa.StringArray
    lists: Indices
    is_defined: Mask

    def take(self, rows: Indices) -> "Given":
        return Given(take_strings(self.terms, rows), self.lists[rows], self.is_defined[rows])


class Sought(NamedTuple):
    """The spellings of the known terms, and what finds them in any list."""

    spellings: pa.StringArray
    finder: LiteralFinder


class Uncovered(NamedTuple):
    """The given terms of a shape that no candidate has, such as one with a comma."""

    given: Given
    finder: LiteralFinder


def spellings_of(known: Sequence[str]) -> pa.StringArray:
    """As written first, then with hyphens and spaces as a text may have them."""
    written = [" ".join(tidy(term).split()) for term in known]
    others = [term.replace("-", gap) for term in written if "-" in term for gap in (" ", "")]
    others += [term.replace(" ", "-") for term in written if term.count(" ") == 1]
    return pa.array(list(dict.fromkeys(written + others)), pa.string())


def given_terms(defined: pa.Table, known: Given | None, language: str) -> Given:
    """A formula defines "A", and a rule of construction "and". Nor can a known "IT" be told from "it"."""
    terms = [" ".join(tidy(term).split()) for term in python_strings(defined["term"].combine_chunks())]
    lists = defined["list"].to_numpy().astype(np.int32)
    if known:
        terms, lists = terms + python_strings(known.terms), np.concatenate([lists, known.lists])
    stop_words = set(languages.word_list(language, "stop_words.txt"))
    rows = np.flatnonzero([len(term) > 1 and term.lower() not in stop_words for term in terms])
    given = Given(pa.array(terms, pa.string()), lists, np.arange(len(terms)) < len(defined))
    return given.take(rows.astype(np.int32))


@dataclass(frozen=True)
class FindKnown(Pass[Given]):
    """Which spellings occur in which list. A key holds the number of each."""

    sought: Sought

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        matches = self.sought.finder.matches(replace(content, lists=None))
        lists = content.part_lists[content.segment.locate(matches.firsts, matches.lasts)[0]]
        yield 0, Tally(np.unique(matches.rows.astype(np.int64) << 32 | lists).astype(np.uint64), {}, {})

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Given:
        keys = np.sort(dict(shards)[0].keys)
        rows, lists = (keys >> np.uint64(32)).astype(np.int32), keys.astype(np.int32)
        return Given(take_strings(self.sought.spellings, rows), lists, np.zeros(len(keys), bool))


@dataclass(frozen=True)
class CountLiterally(Pass[Tally | None]):
    """The keys are rows of `uncovered`."""

    uncovered: Uncovered | None

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        if self.uncovered:
            matches = self.uncovered.finder.matches(content)
            parts = content.segment.locate(matches.firsts, matches.lasts)[0]
            counts = dict(zip(("frequency", "documents"), matches.counts(parts), strict=True))
            yield 0, Tally(matches.present.rows.astype(np.uint64), counts, {}, content.segment.owner)

    def conclude(self, shards: Iterable[tuple[int, Tally]]) -> Tally | None:
        return dict(shards).get(0)
