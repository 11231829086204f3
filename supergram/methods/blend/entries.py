"""Joins the candidates that differ only in hyphens and spaces into one entry."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings, python_strings
from supergram.arrays.types import Keys
from supergram.counting.matches import PhraseFinder
from supergram.counting.passes import Findings
from supergram.counting.tally import Tally
from supergram.counting.windows import Content
from supergram.lexicon.inflection import singular


def entry_keys(phrases: Content) -> Keys:
    """One key for "off-shore farms", "off shore farm" and "offshore farm"."""
    segment = phrases.segment
    words = [
        singular(word, segment.language).replace("-", "") for word in python_strings(segment.vocabulary.words)
    ]
    tokens = pa.array(words, pa.string()).take(segment.tokens.forms)
    return hash_strings(pc.binary_join(pa.ListArray.from_arrays(segment.tokens.bounds, tokens), ""))


def join_spellings(findings: Findings, phrases: Content) -> Findings:
    """`phrases` are the candidates so far. From here on they are found by `finder`, and have no text."""
    entries = KeyIndex(entry_keys(phrases))
    finder = PhraseFinder.of(phrases, entries.groups)
    return replace(findings, candidates=Tally(entries.distinct.copy(), {}, {}), finder=finder, texts=None)
