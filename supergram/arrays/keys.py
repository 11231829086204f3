"""A hash table over 64-bit keys: number the distinct ones, and look others up among them."""

import numpy as np

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.types import Counts, Indices, Keys

ABSENT = -1
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
# A table starts within the cache, since most keys repeat, and grows by this factor.
_FIRST_SLOTS, _GROWTH = 1 << 17, 8


class KeyIndex:
    """Numbers the distinct keys from 0, in order of first appearance.

    `groups` holds the number of each key given, and `firsts` the row where each number first appears.
    """

    def __init__(self, keys: Keys) -> None:
        slots = 1 << (2 * len(keys)).bit_length()
        self.groups, self.firsts, self.distinct, self.slots = _number(keys, slots)

    def __len__(self) -> int:
        return len(self.distinct)

    def find(self, keys: Keys) -> Indices:
        """The number of each key, or ABSENT."""
        return _find(self.slots, self.distinct, keys)

    def sum(self, values: Counts) -> Counts:
        """Add up values that stand beside the keys given, for each distinct key."""
        return sum_by_group(self.groups, values, len(self))

    def union(self, bits: Keys) -> Keys:
        """As `sum`, with OR."""
        return _union(self.groups, bits, len(self))


@inlined
def _first_slot(key: np.uint64, slot_count: int) -> np.uint64:
    return ((key * _GOLDEN_RATIO) >> np.uint64(32)) & np.uint64(slot_count - 1)


@inlined
def slot_of(slots: Indices, distinct: Keys, key: np.uint64) -> np.uint64:
    """The slot that holds the key's number, or the empty one where it belongs."""
    mask, slot = np.uint64(len(slots) - 1), _first_slot(key, len(slots))
    while slots[slot] != ABSENT and distinct[np.uint32(slots[slot])] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _number(keys: Keys, most_slots: int) -> tuple[Indices, Indices, Keys, Indices]:
    groups = np.empty(len(keys), np.int32)
    firsts = np.empty(len(keys), np.int32)
    distinct = np.empty(len(keys), np.uint64)
    slot_count, done, count = min(_FIRST_SLOTS, most_slots), 0, 0
    while True:
        slots = np.full(slot_count, ABSENT, np.int32)
        for number in range(count):
            slots[slot_of(slots, distinct, distinct[number])] = number
        room = len(keys) if slot_count == most_slots else slot_count // 3
        while done < len(keys) and count < room:
            row = np.uint64(done)
            slot = slot_of(slots, distinct, keys[row])
            if slots[slot] == ABSENT:
                slots[slot], firsts[count], distinct[count] = count, done, keys[row]
                count += 1
            groups[row] = slots[slot]
            done += 1
        if done == len(keys):
            return groups, firsts[:count], distinct[:count], slots
        slot_count = min(slot_count * _GROWTH, most_slots)


@kernel
def _find(slots: Indices, distinct: Keys, keys: Keys) -> Indices:
    """The first try at every key is a loop without branches, so that its cache misses overlap."""
    found = np.empty(len(keys), np.int32)
    for row in range(len(keys)):
        found[row] = slots[_first_slot(keys[row], len(slots))]
    for row in range(len(keys) if len(distinct) else 0):
        if (found[row] != ABSENT) & (distinct[np.uint32(max(found[row], 0))] != keys[row]):
            found[row] = slots[slot_of(slots, distinct, keys[row])]
    return found


@kernel
def sum_by_group(groups: Indices, values: Counts, group_count: int) -> Counts:
    sums = np.zeros(group_count, np.int64)
    for row in range(len(groups)):
        sums[np.uint32(groups[row])] += values[row]
    return sums


@kernel
def _union(groups: Indices, bits: Keys, group_count: int) -> Keys:
    unions = np.zeros(group_count, np.uint64)
    for row in range(len(groups)):
        unions[np.uint32(groups[row])] |= bits[row]
    return unions
