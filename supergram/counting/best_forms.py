"""Chooses the form in which a candidate is shown."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.ranges import bounds_of, places_in_runs
from supergram.arrays.strings import hash_strings, python_strings, utf8_buffers
from supergram.arrays.types import Counts, Indices
from supergram.counting.tally import Tally

# A form counts this many times over if it is the shortest, such as the singular, or has fewest capitals.
_SHORTEST_WEIGHT = 4
_PLAINEST_WEIGHT = 4
_LONG_WORD = re.compile(r"[^\W\d_]{6}")


def choose_forms(texts: pa.StringArray, variants: Tally) -> tuple[pa.StringArray, pa.ListArray]:
    """Each candidate's best form, and its others, commonest first. Of each spelling, one casing is kept."""
    rows = variants["row"].astype(np.int64)
    spellings = KeyIndex(hash_strings(pc.utf8_lower(texts)) + rows.astype(np.uint64))
    usage = 1000 * variants["inside"] + variants["frequency"]
    casings = _ranked(texts, spellings.groups, usage, _capitals(texts), _PLAINEST_WEIGHT, "descending")
    casings = casings[places_in_runs(spellings.groups[casings]) == 0]
    texts = _without_shouting(texts)
    texts, rows, frequency = texts.take(casings), rows[casings], spellings.sum(variants["frequency"])
    # Hyphens and spaces are left out of the length, so that usage alone decides between them.
    letters = pc.subtract(pc.utf8_length(texts), pc.add(*(pc.count_substring(texts, gap) for gap in " -")))
    order = _ranked(texts, rows, frequency, letters.to_numpy(), _SHORTEST_WEIGHT, "ascending")
    is_best = places_in_runs(rows[order]) == 0
    others = bounds_of(np.unique(rows, return_counts=True)[1] - 1)
    return texts.take(order[is_best]), pa.ListArray.from_arrays(others, texts.take(order[~is_best]))


def _ranked(
    texts: pa.StringArray, groups: Counts | Indices, usage: Counts, excess: Counts, weight: int, ties: str
) -> Counts:
    """The rows by group, then by usage, which is weighted where `excess` is the least of the group."""
    least = np.full(groups.max(initial=0) + 1, np.iinfo(np.int64).max)
    np.minimum.at(least, groups, excess.astype(np.int64))
    table = pa.table(
        {"group": groups, "merit": usage * np.where(excess == least[groups], weight, 1), "text": texts}
    )
    order = [("group", "ascending"), ("merit", "descending"), ("text", ties)]
    return pc.sort_indices(table, order).to_numpy().astype(np.int64)


def _capitals(texts: pa.StringArray) -> Counts:
    """The bytes of each text that its lower case changes."""
    (data, bounds), (lower, _) = utf8_buffers(texts), utf8_buffers(pc.ascii_lower(texts))
    changed = np.diff(np.searchsorted(np.flatnonzero(data != lower), bounds))
    return changed + pc.invert(pc.utf8_is_lower(texts)).to_numpy(zero_copy_only=False)


def _without_shouting(texts: pa.StringArray) -> pa.StringArray:
    """A phrase that is only ever seen in a heading in capitals is no acronym."""
    is_upper = pc.utf8_is_upper(texts)
    upper = python_strings(texts.filter(is_upper))
    calmed = [text.lower() if " " in text and _LONG_WORD.search(text) else text for text in upper]
    return pc.replace_with_mask(texts, is_upper, pa.array(calmed, pa.string()))
