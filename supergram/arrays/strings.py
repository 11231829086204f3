"""Arrow strings as the kernels see them: UTF-8 bytes and offsets."""

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.types import Bytes, Indices, Keys

_FNV_BASIS = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)


def utf8_buffers(strings: pa.StringArray) -> tuple[Bytes, Indices]:
    """The bytes of all strings, and where each starts, followed by where the last ends."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset)
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def hash_strings(strings: pa.StringArray) -> Keys:
    """A 64-bit hash of each string that is the same in every process: FNV-1a, then SplitMix64's mixer."""
    return _hash_strings(*utf8_buffers(strings))


def python_strings(strings: pa.StringArray) -> list[str]:
    """As `to_pylist`, without an Arrow scalar for each string."""
    return list(strings.to_numpy(zero_copy_only=False))


def substrings(data: Bytes, starts: Indices, stops: Indices) -> pa.StringArray:
    copied, bounds = _copy_ranges(data, starts, stops)
    return pa.StringArray.from_buffers(len(starts), pa.py_buffer(bounds), pa.py_buffer(copied))


@kernel
def _hash_strings(data: Bytes, bounds: Indices) -> Keys:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for row in range(len(hashes)):
        value = _FNV_BASIS
        for at in range(bounds[row], bounds[row + 1]):
            value = (value ^ np.uint64(data[at])) * _FNV_PRIME
        value = (value ^ (value >> np.uint64(30))) * _MIX_1
        value = (value ^ (value >> np.uint64(27))) * _MIX_2
        hashes[row] = value ^ (value >> np.uint64(31))
    return hashes


@kernel
def _copy_ranges(data: Bytes, starts: Indices, stops: Indices) -> tuple[Bytes, Indices]:
    """The bytes of each range one after another, and their bounds."""
    bounds = np.empty(len(starts) + 1, np.int32)
    bounds[0] = 0
    for row in range(len(starts)):
        bounds[row + 1] = bounds[row] + stops[row] - starts[row]
    copied = np.empty(bounds[len(starts)], np.uint8)
    for row in range(len(starts)):
        for step in range(stops[row] - starts[row]):
            copied[bounds[row] + step] = data[starts[row] + step]
    return copied, bounds
