"""The first pass rules out rare n-grams, so that the exact count need not hold or shuffle them.

Each n-gram adds 1 to a counter that it shares with others. A counter is never below the frequency of
an n-gram in it, so nothing frequent is lost.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.types import Bytes, Keys, Mask, WritableBytes
from supergram.counting.lists import Lists
from supergram.counting.passes import Pass, bytes_in
from supergram.counting.tally import rows_by_shard
from supergram.counting.windows import NO_WINDOWS, Content, Spans, Windows

FULL = 255
_LEAST_BITS, _MOST_BITS = 12, 30


class Sieve(NamedTuple):
    """One bit per counter, set where it reached the threshold."""

    bitmap: Bytes

    def passes(self, windows: Windows | Spans) -> Mask:
        return _passes(self.bitmap, _counter_bits(len(self.bitmap) * 8), windows.keys)


class _Counts(NamedTuple):
    """What one shard is to add: `amounts` for some `keys`, or without keys, for each of its counters."""

    bits: int
    size: int
    amounts: Bytes
    keys: Keys | None = None


class _Counters:
    """Holds keys until they weigh more than the counters would, so a small bundle ships little."""

    def __init__(self) -> None:
        self._waiting: list[_Counts] = []
        self._counters: Bytes | None = None
        self._waiting_bytes = self._bits = self._size = 0

    def add(self, piece: _Counts) -> None:
        self._waiting.append(piece)
        self._bits, self._size = piece.bits, piece.size
        self._waiting_bytes += bytes_in(piece)
        if self._waiting_bytes > piece.size:
            self.total()

    def pieces(self) -> list[_Counts]:
        return self._waiting if self._counters is None else [_Counts(self._bits, self._size, self.total())]

    def total(self) -> Bytes:
        if self._counters is None:
            self._counters = np.zeros(self._size, np.uint8)
        for piece in self._waiting:
            if piece.keys is None:
                self._counters += np.minimum(piece.amounts, FULL - self._counters)
            else:
                _count(self._counters, piece.bits, piece.keys, piece.amounts)
        self._waiting, self._waiting_bytes = [], 0
        return self._counters


@dataclass(frozen=True)
class SieveNgrams(Pass[Sieve | None]):
    """Several lists are sifted at their lowest threshold. None if that is 1, which every n-gram reaches."""

    lists: Lists
    longest: int

    accumulator = _Counters

    @property
    def _threshold(self) -> int:
        return int(self.lists.thresholds.min())

    def scan(self, content: Content) -> Iterator[tuple[int, _Counts]]:
        if self._threshold == 1:
            return
        keys, amounts = self.amounts(content)
        # Words per counter can grow with the threshold before rare n-grams pass by sharing one.
        wanted = int(self.lists.words.sum()) * 8 // min(self._threshold, 12)
        bits, shard_count = min(max(_counter_bits(wanted), _LEAST_BITS), _MOST_BITS), self.lists.shard_count
        for shard, rows in enumerate(rows_by_shard(keys, shard_count)):
            yield shard, _Counts(bits, (1 << bits) // shard_count, amounts[rows], keys[rows])

    def amounts(self, content: Content) -> tuple[Keys, Bytes]:
        """Some keys, and what each adds to its counter."""
        _, *levels = content.windows(self.longest)
        keys = np.concatenate([windows.keys for windows in levels or [NO_WINDOWS]])
        return keys, np.ones(len(keys), np.uint8)

    def prune(self, total: Bytes) -> Bytes:
        return np.packbits(total >= min(self._threshold, FULL), bitorder="little")

    def conclude(self, shards: Iterable[tuple[int, Bytes]]) -> Sieve | None:
        bitmaps = dict(shards)
        return Sieve(np.concatenate([bitmaps[shard] for shard in sorted(bitmaps)])) if bitmaps else None


def _counter_bits(counters: int) -> int:
    return (counters - 1).bit_length()


@inlined
def _counter_of(key: np.uint64, bits: int) -> np.uint64:
    """The key's top bits. They start with its shard, so shards join into one array of counters."""
    return key >> np.uint64(64 - bits)


@kernel
def _count(counters: WritableBytes, bits: int, keys: Keys, amounts: Bytes) -> None:
    """Add the keys of one shard to that shard's counters."""
    within_shard = np.uint64(len(counters) - 1)
    for row in range(len(keys)):
        counter = _counter_of(keys[row], bits) & within_shard
        counters[counter] = min(np.int64(counters[counter]) + amounts[row], FULL)


@kernel
def _passes(bitmap: Bytes, bits: int, keys: Keys) -> Mask:
    passes = np.empty(len(keys), np.bool_)
    for row in range(len(keys)):
        counter = _counter_of(keys[row], bits)
        passes[row] = (bitmap[counter >> np.uint64(3)] >> (counter & np.uint64(7))) & np.uint64(1)
    return passes
