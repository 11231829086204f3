"""Chooses the form in which a candidate is shown."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.ranges import bounds_of, places_in_runs
from supergram.arrays.strings import count_bytes, hash_strings, python_strings, replace_strings, take_strings
from supergram.arrays.types import Counts, Indices
from supergram.counting.tally import Tally

# A form counts this many times over if it is the shortest, such as the singular, or has fewest capitals.
_SHORTEST_WEIGHT = 4
_PLAINEST_WEIGHT = 4
_LONG_WORD = re.compile(r"[^\W\d_]{6}")
_BYTES = np.arange(256)
_IS_CAPITAL = (ord("A") <= _BYTES) & (ord("Z") >= _BYTES)
# Hyphens and spaces are left out of a form's length, so that usage alone decides between them.
_IS_LETTER = (_BYTES & 0xC0 != 0x80) & ~np.isin(_BYTES, list(b" -"))


def choose_forms(texts: pa.StringArray, variants: Tally) -> tuple[pa.StringArray, pa.ListArray, pa.ListArray]:
    """Each candidate's best form, and its others, commonest first. Of each spelling, one casing is kept.

    The third list has the counts of all its forms, the best one's first.
    """
    rows = variants["row"].astype(np.int64)
    spellings = KeyIndex(hash_strings(pc.utf8_lower(texts)) + rows.astype(np.uint64))
    usage = 1000 * variants["inside"] + variants["frequency"]
    casings = _ranked(texts, spellings.groups, usage, _capitals(texts), _PLAINEST_WEIGHT, "descending")
    casings = casings[places_in_runs(spellings.groups[casings]) == 0]

    texts, rows = _without_shouting(take_strings(texts, casings)), rows[casings]
    frequency, letters = spellings.sum(variants["frequency"]), count_bytes(texts, _IS_LETTER)
    order = _ranked(texts, rows, frequency, letters, _SHORTEST_WEIGHT, "ascending")
    is_best = places_in_runs(rows[order]) == 0
    others = bounds_of(np.diff(np.append(np.flatnonzero(is_best), len(order))) - 1)
    names = [name for name in variants.sums if name != "inside"]
    counts = pa.StructArray.from_arrays([spellings.sum(variants[name])[order] for name in names], names)
    return (
        take_strings(texts, order[is_best]),
        pa.ListArray.from_arrays(others, take_strings(texts, order[~is_best])),
        pa.ListArray.from_arrays(others + np.arange(len(others), dtype=others.dtype), counts),
    )


def _ranked(
    texts: pa.StringArray, groups: Counts | Indices, usage: Counts, excess: Counts, weight: int, ties: str
) -> Counts:
    """The rows by group, then by usage, which is weighted where `excess` is the least of the group."""
    least = np.full(groups.max(initial=0) + 1, np.iinfo(np.int64).max)
    np.minimum.at(least, groups, excess)
    merit = usage * np.where(excess == least[groups], weight, 1)
    order = np.argsort(groups)
    # Most groups have one row, and Arrow's sort is slow enough to spare it those.
    is_shared = np.bincount(groups)[groups[order]] > 1
    if not len(shared := order[is_shared]):
        return order
    table = pa.table({"group": groups[shared], "merit": merit[shared], "text": take_strings(texts, shared)})
    by_merit = pc.sort_indices(table, [("group", "ascending"), ("merit", "descending"), ("text", ties)])
    order[is_shared] = shared[by_merit.to_numpy()]
    return order


def _capitals(texts: pa.StringArray) -> Counts:
    """The capitals from A to Z in each text, and one more if it has a capital of any kind."""
    return count_bytes(texts, _IS_CAPITAL) + ~pc.utf8_is_lower(texts).to_numpy(zero_copy_only=False)


def _without_shouting(texts: pa.StringArray) -> pa.StringArray:
    """A phrase that is only ever seen in a heading in capitals is no acronym."""
    rows = np.flatnonzero(pc.utf8_is_upper(texts).to_numpy(zero_copy_only=False))
    upper = python_strings(texts, rows)
    return replace_strings(
        texts, rows, [t.lower() if " " in t and _LONG_WORD.search(t) else t for t in upper]
    )
