"""Arrow strings as the kernels see them: UTF-8 bytes and offsets."""

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.types import Bytes, Counts, Indices, Keys, Mask, WritableBytes

_FNV_BASIS = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)
_HYPHEN = ord("-")


def utf8_buffers(strings: pa.StringArray) -> tuple[Bytes, Indices]:
    """The bytes of all strings, and where each starts, followed by where the last ends."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset)
    first = int(bounds[0])
    return np.frombuffer(data or b"", np.uint8)[first : bounds[-1]], bounds - first if first else bounds


def strings_of(data: Bytes, bounds: Indices) -> pa.StringArray:
    """The reverse of `utf8_buffers`."""
    return pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))


def hash_strings(strings: pa.StringArray) -> Keys:
    """A 64-bit hash of each string that is the same in every process: FNV-1a, then SplitMix64's mixer."""
    data, bounds = utf8_buffers(strings)
    return _hash_ranges(data, bounds[:-1], bounds[1:])


def python_strings(strings: pa.StringArray, rows: Counts | Indices | None = None) -> list[str]:
    """All of them, or a few rows, without an Arrow scalar for each."""
    if rows is None:
        return strings.to_numpy(zero_copy_only=False).tolist()
    if not len(rows):
        return []
    data, bounds = utf8_buffers(strings)
    view, spans = data.data, zip(bounds.take(rows).tolist(), bounds[1:].take(rows).tolist(), strict=True)
    return [str(view[start:stop], "utf-8") for start, stop in spans]


def substrings(data: Bytes, starts: Indices, stops: Indices) -> pa.StringArray:
    return strings_of(*_copy_ranges(data, starts, stops))


def take_strings(strings: pa.StringArray, rows: Counts | Indices) -> pa.StringArray:
    """As Arrow's `take`, which costs several times more on a few short strings."""
    data, bounds = utf8_buffers(strings)
    return substrings(data, bounds.take(rows), bounds[1:].take(rows))


def replace_strings(strings: pa.StringArray, rows: Counts | Indices, new: list[str]) -> pa.StringArray:
    """`rows` must ascend."""
    if not new:
        return strings
    more = [text.encode() for text in new]
    lengths = np.array(list(map(len, more)), np.int32)
    replaced = _replace(
        *utf8_buffers(strings), rows.astype(np.int32), np.frombuffer(b"".join(more), np.uint8), lengths
    )
    return strings_of(*replaced)


def count_bytes(strings: pa.StringArray, is_counted: Mask) -> Counts:
    """In each string, the bytes that a table of all 256 marks."""
    return _count_bytes(*utf8_buffers(strings), is_counted)


def after_last_hyphen(strings: pa.StringArray) -> pa.StringArray:
    data, bounds = utf8_buffers(strings)
    return substrings(data, _after_last(data, bounds, _HYPHEN), bounds[1:])


def hash_affixes(
    strings: pa.StringArray, shortest: int, longest: int, *, spared: int, at_end: bool
) -> tuple[Indices, Keys]:
    """The row and the hash of each string's first or last few characters, from `shortest` to `longest`.

    An affix leaves at least `spared` characters of its string.
    """
    data, bounds = utf8_buffers(strings)
    rows, starts, stops = _affixes(data, bounds, shortest, longest, spared, int(at_end))
    return rows, _hash_ranges(data, starts, stops)


@kernel
def _hash_ranges(data: Bytes, starts: Indices, stops: Indices) -> Keys:
    hashes = np.empty(len(starts), np.uint64)
    for row in range(len(starts)):
        value = _FNV_BASIS
        for at in range(np.uint32(starts[row]), np.uint32(stops[row])):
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
        source, target = np.uint64(starts[row]), np.uint64(bounds[row])
        for step in range(np.uint64(stops[row] - starts[row])):
            copied[target + step] = data[source + step]
    return copied, bounds


@inlined
def _append(target: WritableBytes, end: int, piece: Bytes) -> int:
    for at in range(len(piece)):
        target[np.uint64(end + at)] = piece[at]
    return end + len(piece)


@kernel
def _replace(
    data: Bytes, bounds: Indices, rows: Indices, new: Bytes, new_lengths: Indices
) -> tuple[Bytes, Indices]:
    """The buffers of the strings, with those at `rows` taken in turn from `new`."""
    copied, new_bounds = np.empty(len(data) + len(new), np.uint8), np.empty(len(bounds), np.int32)
    row = end = used = 0
    for turn in range(len(rows) + 1):
        stop = rows[turn] if turn < len(rows) else len(bounds) - 1
        for moved in range(row, stop + 1):
            new_bounds[moved] = bounds[moved] + end - bounds[row]
        end = _append(copied, end, data[bounds[row] : bounds[stop]])
        if turn < len(rows):
            end = _append(copied, end, new[used : used + new_lengths[turn]])
            row, used = stop + 1, used + new_lengths[turn]
    return copied[:end], new_bounds


@kernel
def _count_bytes(data: Bytes, bounds: Indices, is_counted: Mask) -> Counts:
    counts = np.zeros(len(bounds) - 1, np.int64)
    for row in range(len(counts)):
        count = 0
        for at in range(np.uint32(bounds[row]), np.uint32(bounds[row + 1])):
            count += is_counted[data[at]]
        counts[row] = count
    return counts


@kernel
def _after_last(data: Bytes, bounds: Indices, byte: int) -> Indices:
    """Where each string goes on after the last such byte, or its start."""
    starts = np.empty(len(bounds) - 1, np.int32)
    for row in range(len(starts)):
        start = bounds[row]
        for at in range(bounds[row], bounds[row + 1]):
            if data[at] == byte:
                start = at + 1
        starts[row] = start
    return starts


@inlined
def starts_character(byte: np.uint8) -> bool:
    return bool(byte & 0xC0 != 0x80)


@kernel
def _affixes(
    data: Bytes, bounds: Indices, shortest: int, longest: int, spared: int, at_end: int
) -> tuple[Indices, Indices, Indices]:
    """The row, first byte and last byte of each affix."""
    rows, starts, stops = (
        np.empty(len(data), np.int32),
        np.empty(len(data), np.int32),
        np.empty(len(data), np.int32),
    )
    count = 0
    for row in range(len(bounds) - 1):
        start, stop = bounds[row], bounds[row + 1]
        characters = length = 0
        for at in range(start, stop):
            characters += starts_character(data[at])
        for step in range(1, stop - start):
            cut = stop - step if at_end else start + step
            length += starts_character(data[cut])
            if starts_character(data[cut]) and shortest <= length <= min(longest, characters - spared):
                rows[count] = row
                starts[count] = cut if at_end else start
                stops[count] = stop if at_end else cut
                count += 1
    return rows[:count], starts[:count], stops[:count]
