"""The columns of lines with tabs, as texts of their own. Each side of a bilingual table has one language."""

from typing import NamedTuple

import numpy as np

from supergram.arrays.ranges import bounds_of, places_in_runs, spread
from supergram.arrays.types import Counts, Indices
from supergram.language.tokens.scanner import AFTER_TAB, STARTS_LINE, STARTS_SENTENCE, Tokens


class Columns(NamedTuple):
    """`tokens` has a text for each column, and a line for each cell."""

    tokens: Tokens
    places: Indices  # where each token came from
    texts: Counts  # which text each column came from


def columns_of(tokens: Tokens) -> Columns | None:
    """The lines of a text that have as many cells form one table. A tab that indents starts no cell."""
    if not (tokens.flags & (AFTER_TAB | STARTS_LINE) == AFTER_TAB).any():
        return None
    firsts = np.flatnonzero(tokens.flags & (AFTER_TAB | STARTS_LINE) != 0).astype(np.int32)
    lengths = np.diff(firsts, append=len(tokens.flags))
    lines = np.cumsum(tokens.flags[firsts] & STARTS_LINE != 0)
    widths = np.bincount(lines)[lines]
    texts = np.searchsorted(tokens.bounds, firsts, side="right") - 1
    keys = np.stack([places_in_runs(lines), widths, texts])
    cells = np.flatnonzero(widths > 1)
    cells = cells[np.lexsort(keys[:, cells])]
    heads = np.flatnonzero(np.diff(keys[:, cells], prepend=-1).any(axis=0))
    places, cell_bounds = spread(firsts[cells], lengths[cells]), bounds_of(lengths[cells])
    flags = tokens.flags[places]
    flags[cell_bounds[:-1]] |= STARTS_LINE | STARTS_SENTENCE
    bounds = cell_bounds[np.append(heads, len(cells))]
    return Columns(
        Tokens(tokens.forms[places], tokens.starts[places], flags, bounds), places, texts[cells[heads]]
    )
