"""Windows of content words, with the stop words between them, as 64-bit keys.

The key of the tokens t1..tn is the polynomial `t1 * FACTOR**(n-1) + ... + tn`, modulo 2**64, over the
tokens' own keys. So a window grows by one content word with one multiplication and one addition.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from supergram.arrays.kernel import kernel
from supergram.arrays.ranges import places_in_runs
from supergram.arrays.types import Bytes, Counts, Indices, Keys, Mask
from supergram.corpus.segment import Segment
from supergram.counting.lists import in_lists
from supergram.counting.roles import CONTENT, STOP
from supergram.language.tokens.scanner import STARTS_LINE, STARTS_SENTENCE

S = TypeVar("S")
T = TypeVar("T")

FACTOR = np.uint64(0xD1342543DE82EF95)
_LONGEST_SENTENCE = 500  # content words
_ZERO = np.uint64(0)


class Windows(NamedTuple):
    """Windows of `length` content words: the position of each one's first, ascending, and its key."""

    length: int
    positions: Indices
    keys: Keys

    def where(self, kept: Mask) -> "Windows":
        return Windows(self.length, *_keep(self.positions, self.keys, kept))


class Spans(NamedTuple):
    """Windows of any lengths. Those with one key come in the text's order."""

    positions: Indices
    lengths: Bytes
    keys: Keys

    def take(self, rows: Counts) -> "Spans":
        return Spans(self.positions.take(rows), self.lengths.take(rows), self.keys.take(rows))


NO_WINDOWS = Windows(2, np.zeros(0, np.int32), np.zeros(0, np.uint64))


@dataclass(frozen=True)
class Content:
    """The content words of a segment. A position is an index into these arrays.

    `tokens` and `forms` are each word's own. To append the word, with the stop words before it, to a
    window, multiply by `scales` and add `links`. A scale of 0 means that a break comes before it.

    `lists` holds the list of each part, unless all are in the first. A window's key starts from `keys`,
    which tell the lists apart. In an update, the last run's totals hold a segment that `was_counted`.
    """

    segment: Segment
    form_keys: Keys
    form_roles: Bytes
    lists: Indices | None = None
    was_counted: bool = False
    _remembered: list[Any] = field(default_factory=lambda: [None, None], init=False, repr=False)

    @cached_property
    def _arrays(self) -> tuple[Indices, Indices, Keys, Keys]:
        """Left until they are needed, since spelling needs only the segment."""
        return _content(self.segment.tokens.forms, self.segment.tokens.flags, self.form_keys, self.form_roles)

    @property
    def tokens(self) -> Indices:
        return self._arrays[0]

    @property
    def forms(self) -> Indices:
        return self._arrays[1]

    @property
    def links(self) -> Keys:
        return self._arrays[2]

    @property
    def scales(self) -> Keys:
        return self._arrays[3]

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def bounds(self) -> Indices:
        """The first position of each part, then the number of positions."""
        return self.tokens.searchsorted(self.segment.tokens.bounds).astype(np.int32)

    @cached_property
    def parts(self) -> Indices:
        """The part that each position lies in."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))

    @property
    def part_lists(self) -> Indices:
        return np.zeros(len(self.segment.parts.words), np.int32) if self.lists is None else self.lists

    def lists_at(self, positions: Indices | slice) -> Indices | None:
        return None if self.lists is None else self.lists.take(self.parts[positions])

    @cached_property
    def keys(self) -> Keys:
        return in_lists(self.form_keys.take(self.forms), self.lists_at(slice(None)))

    @cached_property
    def adjoins(self) -> Mask:
        """Whether each position directly follows the one before it, with one more False at the end."""
        adjoins = np.zeros(len(self) + 1, bool)
        adjoins[1:-1] = (np.diff(self.tokens) == 1) & (self.scales[1:] != 0)
        return adjoins

    @cached_property
    def sentences(self) -> Indices:
        """The sentence of each position, numbered from 0. An endless one is cut into several."""
        written = np.cumsum(self.segment.tokens.flags & STARTS_SENTENCE, dtype=np.int32)[self.tokens]
        return np.cumsum(places_in_runs(written) % _LONGEST_SENTENCE == 0, dtype=np.int32) - np.int32(1)

    def remember(self, source: S, derive: Callable[[S], T]) -> T:
        """`derive(source)`, worked out again only when the source is another."""
        if self._remembered[0] is not source:
            self._remembered[:] = source, derive(source)
        return self._remembered[1]

    def literal(self) -> "Content":
        """The same segment with every token as content."""
        return Content(self.segment, self.form_keys, np.full_like(self.form_roles, CONTENT), self.lists)

    def keys_between(self, firsts: Indices, lasts: Indices) -> Keys:
        """The key of the window from each first position to its last."""
        return _keys_between(firsts, lasts, self.keys, self.links, self.scales)

    def windows(self, longest: int, keep: Callable[[Windows], Mask] | None = None) -> Iterator[Windows]:
        """Single words, then windows of 2 to `longest` words, for as long as there are any.

        `keep` filters windows of two words or more. One that holds a dropped window is never formed:
        no part of a frequent n-gram is rare.
        """
        windows = Windows(1, np.arange(len(self), dtype=np.int32), self.keys)
        yield windows
        while windows.length < longest and len(windows.keys):
            windows = Windows(windows.length + 1, *_extend(*windows, self.links, self.scales))
            if keep:
                windows = windows.where(keep(windows))
            yield windows


@kernel
def _content(
    forms: Indices, flags: Bytes, form_keys: Keys, roles: Bytes
) -> tuple[Indices, Indices, Keys, Keys]:
    """The arrays of `Content`. Every token is written and only content is kept, to avoid branches."""
    tokens = np.empty(len(forms), np.int32)
    own_forms = np.empty(len(forms), np.int32)
    links = np.empty(len(forms), np.uint64)
    scales = np.empty(len(forms), np.uint64)
    count, link, scale = _ZERO, _ZERO, _ZERO
    for token in range(len(forms)):
        form = np.uint32(forms[token])
        link = link * FACTOR + form_keys[form]
        scale *= FACTOR * np.uint64(flags[token] & STARTS_LINE == 0)
        tokens[count], own_forms[count], links[count], scales[count] = token, form, link, scale
        is_content, is_stop = np.uint64(roles[form] == CONTENT), np.uint64(roles[form] == STOP)
        count += is_content
        link *= is_stop
        scale = scale * is_stop + is_content
    return tokens[:count], own_forms[:count], links[:count], scales[:count]


@kernel
def _extend(length: int, positions: Indices, keys: Keys, links: Keys, scales: Keys) -> tuple[Indices, Keys]:
    """The windows one word longer, wherever two of the given ones stand one word apart with no break."""
    new_positions = np.empty(len(keys), np.int32)
    new_keys = np.empty(len(keys), np.uint64)
    count = _ZERO
    for row in range(len(keys) - 1):
        added = np.uint32(positions[row] + length)
        new_positions[count] = positions[row]
        new_keys[count] = keys[row] * scales[added] + links[added]
        count += np.uint64((positions[row + 1] == positions[row] + 1) & (scales[added] != _ZERO))
    return new_positions[:count], new_keys[:count]


@kernel
def _keep(positions: Indices, keys: Keys, kept: Mask) -> tuple[Indices, Keys]:
    new_positions, new_keys = np.empty(len(keys), np.int32), np.empty(len(keys), np.uint64)
    count = _ZERO
    for row in range(len(keys)):
        new_positions[count], new_keys[count] = positions[row], keys[row]
        count += np.uint64(kept[row])
    return new_positions[:count], new_keys[:count]


@kernel
def keys_of_tokens(firsts: Indices, lasts: Indices, forms: Indices, form_keys: Keys) -> Keys:
    """The key of the run from each first token to its last, with the given key for each form."""
    keys = np.empty(len(firsts), np.uint64)
    for row in range(len(firsts)):
        key = _ZERO
        for token in range(np.uint32(firsts[row]), np.uint32(lasts[row] + 1)):
            key = key * FACTOR + form_keys[np.uint32(forms[token])]
        keys[row] = key
    return keys


@kernel
def _keys_between(firsts: Indices, lasts: Indices, keys: Keys, links: Keys, scales: Keys) -> Keys:
    window_keys = np.empty(len(firsts), np.uint64)
    for row in range(len(firsts)):
        key = keys[firsts[row]]
        for added in range(firsts[row] + 1, lasts[row] + 1):
            key = key * scales[added] + links[added]
        window_keys[row] = key
    return window_keys
