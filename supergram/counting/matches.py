"""Finds a set of windows in a segment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.counting.roles import BREAK, CONTENT
from supergram.counting.tally import count_in_units
from supergram.counting.windows import Content, Windows


@dataclass(frozen=True)
class Matches:
    """Each occurrence's row, and its first and last position: shortest first, then in the text's order."""

    rows: Indices
    firsts: Indices
    lasts: Indices

    def __iter__(self) -> Iterator[Indices]:
        return iter((self.rows, self.firsts, self.lasts))

    def take(self, chosen: Counts | Mask) -> "Matches":
        return Matches(self.rows[chosen], self.firsts[chosen], self.lasts[chosen])

    @cached_property
    def present(self) -> KeyIndex:
        """Numbers the rows that occur."""
        return KeyIndex(self.rows.astype(np.uint64))

    def documents(self, units: Indices) -> Counts:
        """For each row that occurs, the documents or sections that hold it. `units` is by position."""
        own = units.take(self.firsts)
        # A row's forms may differ in length, so they are put in order. Narrow numbers sort fastest.
        order = np.argsort(own.astype(np.min_scalar_type(own.max(initial=0))), kind="stable")
        return count_in_units(self.present.groups.take(order), own.take(order), len(self.present))[1]

    @property
    def frequency(self) -> Counts:
        return np.bincount(self.present.groups, minlength=len(self.present))


def find_matches(
    content: Content, shortest: int, longest: int, look_up: Callable[[Windows], tuple[Indices, Mask]]
) -> Matches:
    """`look_up` gives each window's row or ABSENT, and whether a longer match may hold it."""
    nothing = np.zeros(0, np.int32)
    found = [(nothing, nothing, nothing)]

    def note(windows: Windows) -> Mask:
        rows, may_grow = look_up(windows)
        hits = np.flatnonzero(rows != ABSENT)
        firsts = windows.positions[hits]
        found.append((rows[hits], firsts, firsts + np.int32(windows.length - 1)))
        return may_grow

    for windows in content.windows(longest, keep=note):
        if windows.length == shortest == 1:
            # Looked up once for each form, not for each occurrence.
            rows = look_up(Windows(1, nothing, content.form_keys))[0].take(content.forms)
            hits = np.flatnonzero(rows != ABSENT).astype(np.int32)
            found.append((rows.take(hits), hits, hits))
    return Matches(*(np.concatenate(column) for column in zip(*found, strict=True)))


def whole_keys(phrases: Content) -> tuple[Keys, Mask]:
    """The key of each part of `phrases`, and whether it is one window, from its first token to its last."""
    bounds, token_bounds = phrases.bounds, phrases.segment.tokens.bounds
    filled = np.flatnonzero(np.diff(bounds))
    firsts, lasts = bounds[filled], bounds[filled + 1] - 1
    breaks = np.cumsum(phrases.scales == 0)
    keys, is_whole = np.zeros(len(bounds) - 1, np.uint64), np.zeros(len(bounds) - 1, bool)
    keys[filled] = phrases.keys_between(firsts, lasts)
    is_whole[filled] = (
        (breaks[firsts] == breaks[lasts])
        & (phrases.tokens[firsts] == token_bounds[filled])
        & (phrases.tokens[lasts] == token_bounds[filled + 1] - 1)
    )
    return keys, is_whole


@dataclass(frozen=True)
class PhraseFinder:
    """`trail` holds the phrases and every window inside one; `rows` gives each its phrase, or ABSENT."""

    trail: KeyIndex
    rows: Indices
    shortest: int
    longest: int
    words: KeyIndex

    @classmethod
    def of(cls, phrases: Content, owners: Indices | None = None) -> "PhraseFinder":
        """`phrases` has one part for each. One that is no window, such as "a, b", is never found.

        A phrase's row is its own place, or the one that `owners` gives it.
        """
        keys, is_whole = whole_keys(phrases)
        whole = np.flatnonzero(is_whole)
        lengths = np.diff(phrases.bounds)[whole]
        longest = int(lengths.max(initial=1))
        _, *inner = phrases.windows(longest)
        trail = KeyIndex(np.concatenate([keys[whole], *(windows.keys for windows in inner)]))
        rows = np.full(len(trail) + 1, ABSENT, np.int32)  # One more, for the index ABSENT.
        listed = trail.firsts[trail.firsts < len(whole)]
        rows[: len(listed)] = whole[listed] if owners is None else owners[whole[listed]]
        return cls(
            KeyIndex(trail.distinct.copy()),
            rows,
            int(lengths.min(initial=longest)),
            longest,
            KeyIndex(phrases.form_keys),
        )

    def literal_matches(self, content: Content) -> tuple[Content, Matches]:
        """For a finder of `Content.literal` phrases. Tokens that none of them holds are passed over."""
        hashes = content.segment.vocabulary.hashes
        literal = Content.of(
            content.segment,
            hashes,
            np.where(self.words.find(hashes) == ABSENT, BREAK, CONTENT).astype(np.uint8),
        )
        return literal, self.matches(literal)

    def matches(self, content: Content) -> Matches:
        def look_up(windows: Windows) -> tuple[Indices, Mask]:
            steps = self.trail.find(windows.keys)
            return self.rows[steps], steps != ABSENT

        return find_matches(content, self.shortest, self.longest, look_up)
