"""Cuts a page into columns of prose, in reading order. A table is left whole."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from supergram.reading.pages.geometry import Row, rows_of, usual_height

# In text heights.
_NARROWEST_COLUMN = 9
_SLACK = 0.5

_LIKE_WIDTH = 0.8
_FULL_LINES = 2
_GUTTERS_TRIED = 6
_DEEPEST = 4


def columns_of(rows: list[Row], depth: int = 0) -> Iterator[list[Row]]:
    height = usual_height(run for row in rows for run in row)
    for gutter in _gutters(rows, height) if depth < _DEEPEST else ():
        bands = list(_bands(rows, gutter, height))
        if not any(is_split for is_split, _ in bands):
            continue
        for is_split, band in bands:
            if is_split:
                runs = [run for row in band for run in row]
                yield from columns_of(rows_of(run for run in runs if run.left < gutter), depth + 1)
                yield from columns_of(rows_of(run for run in runs if run.left >= gutter), depth + 1)
            else:
                yield from columns_of(band, depth + 1)
        return
    if rows:
        yield rows


def _gutters(rows: list[Row], height: float) -> list[float]:
    """Just left of where many long lines start, far from the page's left margin."""
    least = _NARROWEST_COLUMN * height
    margin = min((row[0].left for row in rows), default=0)
    starts = Counter(
        round(run.left) for row in rows for run in row if run.width > least and run.left > margin + least
    )
    return sorted(start - _SLACK * height for start, _ in starts.most_common(_GUTTERS_TRIED))


def _bands(rows: list[Row], gutter: float, height: float) -> Iterator[tuple[bool, list[Row]]]:
    """Stretches of rows, each with whether the gutter parts two columns in it."""
    whole: list[Row] = []
    stop = 0
    for crosses, group in groupby(rows, lambda row: any(run.left < gutter < run.right for run in row)):
        band = list(group)
        stop += len(band)
        if crosses or len(band) < _FULL_LINES or not _is_prose(band, gutter, height):
            whole += band
            continue
        if whole:
            yield False, whole
        # A heading at the left belongs with the wide text that it stands closer to.
        before, last = band[-2][0].baseline, band[-1][0].baseline
        heads_next = stop < len(rows) and rows[stop][0].baseline - last < last - before
        whole = [band.pop()] if heads_next and band[-1][-1].left < gutter else []
        yield True, band
    if whole:
        yield False, whole


def _is_prose(band: list[Row], gutter: float, height: float) -> bool:
    """Columns of prose are wide and alike in width, which those of a table seldom are."""
    lefts = [widths[-1] for row in band if (widths := [run.width for run in row if run.left < gutter])]
    rights = [max(widths) for row in band if (widths := [run.width for run in row if run.left >= gutter])]
    left_side = [run for row in band for run in row if run.left < gutter]
    extent = max((run.right for run in left_side), default=0) - min(row[0].left for row in band)
    full = max(_NARROWEST_COLUMN * height, _LIKE_WIDTH * max([extent, *rights]))
    return all(sum(width >= full for width in side) >= _FULL_LINES for side in (lefts, rights))
