"""The first pass rules out rare n-grams, so that the exact count need not hold or shuffle them.

Each n-gram adds 1 to a counter that it shares with others. A counter is never below the frequency of
an n-gram in it, so nothing frequent is lost.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.types import Bytes, Keys, Mask, WritableBytes
from supergram.counting.passes import Findings, Pass
from supergram.counting.tally import rows_by_shard
from supergram.counting.windows import Content, Windows

_FULL = 255
_LEAST_BITS, _MOST_BITS = 12, 30


class Sieve(NamedTuple):
    """One bit per counter, set where it reached the threshold."""

    bitmap: Bytes

    def passes(self, windows: Windows) -> Mask:
        return _passes(self.bitmap, _counter_bits(len(self.bitmap) * 8), windows.keys)


class _Counts(NamedTuple):
    """What one shard is to add: keys, or counters that have already counted some."""

    bits: int
    size: int
    keys: Keys | None = None
    counters: Bytes | None = None


class _Counters:
    """Holds keys until they weigh more than the counters would, so a small bundle ships little."""

    def __init__(self) -> None:
        self._waiting: list[_Counts] = []
        self._waiting_bytes = 0

    def add(self, piece: _Counts) -> None:
        self._waiting.append(piece)
        self._waiting_bytes += piece.size if piece.keys is None else piece.keys.nbytes
        if self._waiting_bytes > 2 * piece.size:
            self._waiting = [_Counts(piece.bits, piece.size, counters=self.total())]
            self._waiting_bytes = piece.size

    def pieces(self) -> list[_Counts]:
        first = self._waiting[0]
        if self._waiting_bytes <= first.size:
            return self._waiting
        return [_Counts(first.bits, first.size, counters=self.total())]

    def total(self) -> Bytes:
        counters = np.zeros(self._waiting[0].size, np.uint8)
        for piece in self._waiting:
            if piece.keys is not None:
                _count(counters, piece.bits, piece.keys)
            elif piece.counters is not None:
                counters += np.minimum(piece.counters, _FULL - counters)
        return counters


@dataclass(frozen=True)
class SieveNgrams(Pass):
    longest: int

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, _Counts]]:
        keys = self.keys(content, findings)
        # Words per counter can grow with the threshold before rare n-grams pass by sharing one.
        bits = min(
            max(_counter_bits(findings.size.words * 8 // min(findings.threshold, 12)), _LEAST_BITS),
            _MOST_BITS,
        )
        for shard, rows in enumerate(rows_by_shard(keys, findings.shard_count)):
            yield shard, _Counts(bits, (1 << bits) // findings.shard_count, keys=keys[rows])

    def keys(self, content: Content, findings: Findings) -> Keys:
        _, *levels = content.windows(self.longest)
        return np.concatenate([windows.keys for windows in levels] or [content.keys])

    def accumulator(self) -> _Counters:
        return _Counters()

    def prune(self, total: Bytes, findings: Findings) -> Bytes:
        return np.packbits(total >= min(findings.threshold, _FULL), bitorder="little")

    def conclude(self, shards: Iterable[tuple[int, Bytes]], findings: Findings) -> Findings:
        bitmaps = dict(shards)
        return replace(findings, sieve=Sieve(np.concatenate([bitmaps[shard] for shard in sorted(bitmaps)])))


def _counter_bits(counters: int) -> int:
    return (counters - 1).bit_length()


@inlined
def _counter_of(key: np.uint64, bits: int) -> np.uint64:
    """The key's top bits. They start with its shard, so shards join into one array of counters."""
    return key >> np.uint64(64 - bits)


@kernel
def _count(counters: WritableBytes, bits: int, keys: Keys) -> None:
    """Add the keys of one shard to that shard's counters."""
    within_shard = np.uint64(len(counters) - 1)
    for key in keys:
        counter = _counter_of(key, bits) & within_shard
        counters[counter] += counters[counter] < _FULL


@kernel
def _passes(bitmap: Bytes, bits: int, keys: Keys) -> Mask:
    passes = np.empty(len(keys), np.bool_)
    for row in range(len(keys)):
        counter = _counter_of(keys[row], bits)
        passes[row] = (bitmap[counter >> np.uint64(3)] >> (counter & np.uint64(7))) & np.uint64(1)
    return passes
