"""Counts by key, as columns that can be split into shards and merged in any order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.counting.windows import Content, Spans, Windows

_LEAST_ROWS_TO_MERGE = 100_000


@dataclass(frozen=True, eq=False)
class Tally:
    """One row per key. Merging adds up `sums`, joins the sets of bits in `unions`, and takes `samples`
    from any one of the key's rows. Where there are several lists, the sample `list` is the row's.

    The samples `segment`, and the `first` and `last` token, lead to one occurrence, so that no text need be
    carried before the threshold. `length` is in content words, and `owner` is that of the segment counted.
    """

    keys: Keys
    sums: dict[str, NDArray[Any]]
    samples: dict[str, NDArray[Any]]
    owner: int = 0
    unions: dict[str, Keys] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in (self.keys, *self._columns.values()))

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column]

    @property
    def _columns(self) -> dict[str, NDArray[Any]]:
        return self.samples | self.unions | self.sums

    @property
    def lists(self) -> Indices:
        return self.samples["list"] if "list" in self.samples else np.zeros(len(self), np.int32)

    def per_row(self, by_list: Counts) -> Counts:
        """For each row, the value of its list."""
        return by_list.take(self.lists) if len(by_list) > 1 else np.broadcast_to(by_list, len(self))

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached look-ups, which are quicker to build again than to ship."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def index(self) -> KeyIndex:
        """Finds the row of a key."""
        return KeyIndex(self.keys)

    def rows_in(self, segment: int) -> Counts:
        """The rows whose sample lies in the segment."""
        rows, segments = self._by_segment
        return rows[segments.searchsorted(segment) : segments.searchsorted(segment, "right")]

    @cached_property
    def _by_segment(self) -> tuple[Counts, Counts]:
        rows = np.argsort(self["segment"])
        return rows, self["segment"][rows]

    def take(self, rows: NDArray[Any] | slice) -> "Tally":
        sums = {name: column[rows] for name, column in self.sums.items()}
        samples = {name: column[rows] for name, column in self.samples.items()}
        unions = {name: column[rows] for name, column in self.unions.items()}
        return Tally(self.keys[rows], sums, samples, self.owner, unions)

    def where(self, kept: Mask) -> "Tally":
        return self.take(np.flatnonzero(kept))

    def shards(self, count: int) -> Iterator[tuple[int, "Tally"]]:
        if count == 1:
            yield 0, self
            return
        order, bounds = _order_by_shard(self.keys, count.bit_length() - 1)
        ordered = self.take(order)
        for shard, (start, stop) in enumerate(pairwise(bounds.tolist())):
            yield shard, ordered.take(slice(start, stop))


def rows_by_shard(keys: Keys, count: int) -> list[Counts | slice]:
    """For each of `count` shards, a power of two, the rows whose key starts with its number."""
    if count == 1:
        return [slice(None)]
    order, bounds = _order_by_shard(keys, count.bit_length() - 1)
    return list(np.split(order, bounds[1:-1]))


def count_windows(content: Content, levels: Sequence[Windows], **sums: Counts) -> Tally:
    """The frequency and documents of each distinct window. `sums` hold a value for each window."""
    positions = np.concatenate([windows.positions for windows in levels])
    lengths = np.repeat(np.array([w.length for w in levels], np.uint8), [len(w.keys) for w in levels])
    spans = Spans(positions, lengths, np.concatenate([windows.keys for windows in levels]))
    return count_spans(content, spans, None, **sums)


def count_spans(content: Content, spans: Spans, part_thresholds: Counts | None, **sums: Counts) -> Tally:
    """With `part_thresholds`, `nominated` counts the parts in which a window reaches that part's own."""
    index, parts = KeyIndex(spans.keys), content.parts.take(spans.positions)
    totals = dict(
        zip(("frequency", "documents"), count_in_documents(index.groups, parts, len(index)), strict=True)
    )
    if part_thresholds is not None:
        totals["nominated"] = _documents_reached(index.groups, parts, len(index), part_thresholds)
    return Tally(
        index.distinct.copy(),
        totals | {name: index.sum(values) for name, values in sums.items()},
        samples_at(content, spans.positions.take(index.firsts), spans.lengths.take(index.firsts)),
        content.segment.owner,
    )


def samples_at(content: Content, positions: Indices, lengths: NDArray[Any]) -> dict[str, NDArray[Any]]:
    lists = content.lists_at(positions)
    return ({} if lists is None else {"list": lists}) | {
        "segment": np.full(len(positions), content.segment.id),
        "first": content.tokens.take(positions),
        "last": content.tokens.take(positions + lengths - 1),
        "length": lengths.astype(np.uint8),
    }


def concatenate(tallies: Sequence[Tally]) -> Tally:
    """The rows of all, with the columns of the first."""
    first = tallies[0]
    if len(tallies) == 1:
        return first
    return Tally(
        np.concatenate([tally.keys for tally in tallies]),
        {name: np.concatenate([tally[name] for tally in tallies]) for name in first.sums},
        {name: np.concatenate([tally[name] for tally in tallies]) for name in first.samples},
        first.owner,
        {name: np.concatenate([tally[name] for tally in tallies]) for name in first.unions},
    )


def merge(tallies: Sequence[Tally]) -> Tally:
    if len(tallies) == 1:
        return tallies[0]
    rows = concatenate(tallies)
    index = KeyIndex(rows.keys)
    sums = {name: index.sum(column) for name, column in rows.sums.items()}
    unions = {name: index.union(column) for name, column in rows.unions.items()}
    samples = {name: column.take(index.firsts) for name, column in rows.samples.items()}
    return Tally(index.distinct.copy(), sums, samples, rows.owner, unions)


class TallyAccumulator:
    """Merges as it goes, whenever the rows waiting outnumber those merged, so the work stays linear.

    The pieces of a long document stay apart until the end, so that it counts as one document.
    """

    def __init__(self) -> None:
        self._by_owner: dict[int, list[Tally]] = {}
        self._waiting = Counter[int]()  # rows, by owner

    def add(self, tally: Tally) -> None:
        tallies = self._by_owner.setdefault(tally.owner, [])
        self._waiting[tally.owner] += len(tally) if tallies else 0
        tallies.append(tally)
        if self._waiting[tally.owner] > max(len(tallies[0]), _LEAST_ROWS_TO_MERGE) or len(tallies) > 1000:
            tallies[:] = [merge(tallies)]
            del self._waiting[tally.owner]

    def pieces(self) -> list[Tally]:
        self._waiting.clear()
        for tallies in self._by_owner.values():
            tallies[:] = [merge(tallies)]
        return [tally for (tally,) in self._by_owner.values()]

    def total(self) -> Tally:
        return merge([_as_one_document(tally) if tally.owner else tally for tally in self.pieces()])


def _as_one_document(tally: Tally) -> Tally:
    return replace(tally, sums=tally.sums | {"documents": np.minimum(tally["documents"], 1)}, owner=0)


@kernel
def count_in_documents(groups: Indices, holders: Indices, group_count: int) -> tuple[Counts, Counts]:
    """Each group's rows, and the documents or sections that they lie in. Those must come in order."""
    frequency = np.zeros(group_count, np.int64)
    documents = np.zeros(group_count, np.int64)
    passed = np.zeros(group_count, np.int64)
    for row in range(len(groups)):
        group, holder = np.uint32(groups[row]), holders[row]
        frequency[group] += 1
        documents[group] += passed[group] <= holder
        passed[group] = holder + 1
    return frequency, documents


@kernel
def _documents_reached(groups: Indices, holders: Indices, group_count: int, thresholds: Counts) -> Counts:
    """For each group, the documents in which its rows reach the document's threshold. Those come in order."""
    reached = np.zeros(group_count, np.int64)
    last_holders, counts = np.zeros(group_count, np.int32), np.zeros(group_count, np.int32)
    for row in range(len(groups)):
        group, holder = np.uint32(groups[row]), holders[row]
        counts[group] = counts[group] * (last_holders[group] == holder) + 1
        last_holders[group] = holder
        reached[group] += counts[group] == thresholds[np.uint32(holder)]
    return reached


@kernel
def _order_by_shard(keys: Keys, bits: int) -> tuple[Counts, Counts]:
    """A counting sort by the top bits: the rows in order of shard, and the bounds of the shards."""
    shift = np.uint64(64 - bits)
    bounds = np.zeros((1 << bits) + 2, np.int64)
    for key in keys:
        bounds[np.int64(key >> shift) + 2] += 1
    for shard in range(2, len(bounds)):
        bounds[shard] += bounds[shard - 1]
    order = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        cursor = np.int64(keys[row] >> shift) + 1
        order[bounds[cursor]] = row
        bounds[cursor] += 1
    return order, bounds[:-1]
