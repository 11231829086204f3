"""A list's totals in a file beside its segments, and whether an update may go on from them."""

import json
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from supergram.counting.lists import Lists
from supergram.counting.steps import Earlier
from supergram.counting.tally import Tally
from supergram.counting.totals import Totals
from supergram.model.schemas import STORE_SCHEMAS
from supergram.plan.batching import StoredSegment
from supergram.plan.job import Job
from supergram.plan.segmenting import listing_of, signature

TOTALS_UNIT = -1  # In `segments`, where every batch has a number from 0.
_KINDS = ("sums", "samples", "unions")


def keep(totals: Totals, lists: Lists, segments: Iterable[StoredSegment], job: Job) -> pa.Table:
    """Writes one row, with a list for each array, and returns the file's row of `segments`."""
    assert job.kept_segments
    floor, *tallies = totals
    arrays = {}
    for name, tally in zip(Totals._fields[1:], tallies, strict=True):
        assert isinstance(tally, Tally)
        arrays[name] = tally.keys
        arrays |= {
            f"{name}.{kind}.{own}": array for kind in _KINDS for own, array in getattr(tally, kind).items()
        }
    columns = {name: pa.ListArray.from_arrays([0, len(array)], array) for name, array in arrays.items()}
    stamps = [segment.stamp for segment in segments if segment.language == lists.language]
    facts = {"conditions": _conditions(lists, job), "segments": stamps, "floor": floor}
    file = job.kept_segments.put_compressed(pa.table(columns | {"facts": [json.dumps(facts)]}))
    row = listing_of(file, TOTALS_UNIT, lists.language, signature(job.settings))
    return pa.Table.from_pylist([row], STORE_SCHEMAS["segments"])


def earlier_of(lists: Lists, segments: Iterable[StoredSegment], job: Job) -> Earlier:
    """Totals cannot be taken apart, so they serve only while every segment that they count is still here."""
    file = dict(job.earlier_totals).get(lists.language)
    if not file or not file.is_sound():
        return Earlier()
    table = file.read_table()
    facts = json.loads(table["facts"][0].as_py())
    stamps = frozenset(facts["segments"])
    if facts["conditions"] != _conditions(lists, job) or not stamps <= {one.stamp for one in segments}:
        return Earlier()
    return Earlier(stamps, Totals(facts["floor"], *(_tally(table, name) for name in Totals._fields[1:])))


def _conditions(lists: Lists, job: Job) -> list[int | None]:
    """All that decides which phrases are candidates, beside the segments themselves."""
    return [
        job.method.threshold(int(lists.words[0])),
        job.settings.min_frequency,
        job.settings.max_candidates,
    ]


def _tally(table: pa.Table, name: str) -> Tally:
    def columns(prefix: str) -> dict[str, Any]:
        own = (column for column in table.column_names if column.startswith(prefix))
        return {column.removeprefix(prefix): table[column][0].values.to_numpy() for column in own}

    sums, samples, unions = (columns(f"{name}.{kind}.") for kind in _KINDS)
    return Tally(table[name][0].values.to_numpy(), sums, samples, unions=unions)
