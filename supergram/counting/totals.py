"""What a run has counted, kept so that an update counts only its new text.

The old segments are then searched only for what these lack: the few phrases that the new text lifts.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from supergram.arrays.keys import ABSENT, sum_by_group
from supergram.arrays.types import Indices, Keys
from supergram.counting.counted import Counted
from supergram.counting.finders import PhraseFinder
from supergram.counting.tally import Tally, merge
from supergram.counting.windows import FACTOR


class Totals(NamedTuple):
    """Of one list. The keys of `terms` are their signatures, and a variant's `row` is its term's there."""

    floor: int  # the frequency that --max-candidates asked of a phrase
    phrases: Tally
    terms: Tally
    variants: Tally


def totals_of(phrases: Counted, terms: Counted, columns: Tally, variants: Tally) -> Totals:
    """`columns` has a row for each of the `terms`."""
    floor = int(np.max(phrases.lists.floors))
    return Totals(floor, phrases.tally, replace(columns, keys=_signatures(terms)), variants)


def rows_in_totals(terms: Counted, earlier: Totals) -> Indices:
    """ABSENT for a term that is new, or has gained or lost a spelling."""
    return earlier.terms.index.find(_signatures(terms))


def with_earlier_columns(terms: Counted, columns: Tally, earlier: Totals | None) -> Tally:
    if not earlier:
        return columns
    rows = rows_in_totals(terms, earlier)

    def before(name: str) -> NDArray[Any]:
        column = earlier.terms[name]
        return np.append(column, column.dtype.type(0)).take(rows)

    sums = {name: column + before(name) for name, column in columns.sums.items()}
    return replace(
        columns, sums=sums, unions={name: bits | before(name) for name, bits in columns.unions.items()}
    )


def with_earlier_variants(terms: Counted, variants: Tally, earlier: Totals | None) -> Tally:
    if not earlier:
        return variants
    # The last place takes the terms that are ABSENT.
    new_rows = np.full(len(earlier.terms) + 1, ABSENT, np.int32)
    new_rows[rows_in_totals(terms, earlier)] = np.arange(len(terms.tally))
    rows = new_rows[earlier.variants["row"]]
    moved = replace(earlier.variants, samples=earlier.variants.samples | {"row": rows})
    return merge([variants, moved.where(rows != ABSENT)])


def _signatures(terms: Counted) -> Keys:
    """Equal in two runs only if the term is found by the very same phrases."""
    finder = terms.finder
    assert isinstance(finder, PhraseFinder)
    keys = finder.trail.distinct
    mixed = (keys ^ (keys >> np.uint64(29))) * FACTOR
    by_row = sum_by_group(finder.rows + np.int32(1), mixed.view(np.int64), len(terms.tally) + 1)[1:]
    return terms.tally.keys + by_row.view(np.uint64)
