"""Finds a set of phrases in a segment."""

from dataclasses import dataclass, replace

import numpy as np

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.ranges import bounds_of
from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.counting.lists import in_lists
from supergram.counting.matches import Matches
from supergram.counting.roles import BREAK, CONTENT
from supergram.counting.windows import Content


def whole_keys(phrases: Content) -> tuple[Keys, Mask]:
    """The key of each part of `phrases`, and whether it is one window, from its first token to its last."""
    bounds, token_bounds = phrases.bounds, phrases.segment.tokens.bounds
    filled = np.flatnonzero(np.diff(bounds))
    firsts, lasts = bounds[filled], bounds[filled + 1] - 1
    breaks = np.cumsum(phrases.scales == 0, dtype=np.int32)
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
    """`trail` holds the phrases and their beginnings.

    For each of those, `rows` has its phrase or ABSENT, and `goes_on` tells whether a longer one begins so.
    """

    trail: KeyIndex
    rows: Indices
    goes_on: Mask

    @classmethod
    def of(cls, phrases: Content, owners: Indices | None = None) -> "PhraseFinder":
        """`phrases` has one part for each. One that is no window, such as "a, b", is never found.

        A phrase's row is its own place, or the one that `owners` gives it.
        """
        keys, is_whole = whole_keys(phrases)
        whole = np.flatnonzero(is_whole)
        before_a_link = np.flatnonzero(phrases.scales[1:]).astype(np.int32)
        beginnings = phrases.keys_between(
            phrases.bounds.take(phrases.parts.take(before_a_link)), before_a_link
        )
        trail = KeyIndex(np.concatenate([keys[whole], beginnings]))
        rows, goes_on = np.full(len(trail), ABSENT, np.int32), np.zeros(len(trail), bool)
        listed = whole[trail.firsts[trail.firsts < len(whole)]]
        rows[: len(listed)] = listed if owners is None else owners[listed]
        goes_on[trail.groups[len(whole) :]] = True
        return cls(KeyIndex(trail.distinct.copy()), rows, goes_on)

    def only(self, rows: Counts) -> "PhraseFinder":
        """Finds the given rows, each under its place among them. Those that are ABSENT hold a place."""
        places = np.full(max(self.rows.max(initial=0), rows.max(initial=0)) + 2, ABSENT, np.int32)
        places[rows] = np.arange(len(rows))
        places[ABSENT] = ABSENT
        return replace(self, rows=places.take(self.rows))

    def narrowed(self, phrases: Content, is_wanted: Mask) -> "PhraseFinder":
        """Finds the wanted rows alone, and faster, given all their `phrases`."""
        few = PhraseFinder.of(phrases)
        rows = self.rows.take(self.trail.find(few.trail.distinct))
        return replace(few, rows=np.where(np.append(is_wanted, False)[rows], rows, np.int32(ABSENT)))

    def matches(self, content: Content) -> Matches:
        """Each round keeps the windows that are on the trail, and makes them one word longer."""
        levels = [self._single_words(content)]
        while len(levels[-1][0]):
            trail = self.trail.distinct, self.goes_on
            firsts, keys = _longer(len(levels), *levels[-1], *trail, content.links, content.scales)
            levels.append(_on_trail(firsts, self.trail.find(keys)))
        firsts, steps = (np.concatenate(column) for column in zip(*levels, strict=True))
        bounds = bounds_of(np.array([len(own) for own, _ in levels]))
        return Matches(*_in_order(firsts, self.rows.take(steps), bounds, len(content)))

    def _single_words(self, content: Content) -> tuple[Indices, Indices]:
        """Within one list, each form is looked up once."""
        lists = content.lists
        if lists is None or (len(lists) and lists.min() == lists.max()):
            keys = in_lists(content.form_keys, None if lists is None else lists[:1])
            return _first_steps(content.forms, self.trail.find(keys))
        return _on_trail(np.arange(len(content), dtype=np.int32), self.trail.find(content.keys))


@dataclass(frozen=True)
class LiteralFinder:
    """Finds phrases of any tokens at all, key for key. `words` and `owners` are by token of a phrase."""

    phrases: PhraseFinder
    words: Keys
    owners: Indices

    @classmethod
    def of(cls, phrases: Content, owners: Indices | None = None) -> "LiteralFinder":
        literal = phrases.literal()
        return cls(PhraseFinder.of(literal, owners), literal.form_keys.take(literal.forms), literal.parts)

    def only(self, rows: Counts) -> "LiteralFinder":
        return replace(self, phrases=self.phrases.only(rows))

    def matches(self, within: Content) -> Matches:
        """In tokens. Such phrases are rare, so it looks only at the words of those that could be here."""
        segment = within.segment
        vocabulary = KeyIndex(within.form_keys)
        found = vocabulary.find(self.words)
        lacks_a_word = np.bincount(self.owners, found == ABSENT) > 0
        roles = np.full(len(vocabulary), BREAK, np.uint8)
        roles[found[~lacks_a_word[self.owners]]] = CONTENT
        content = Content(segment, within.form_keys, roles.take(vocabulary.groups), within.lists)
        return self.phrases.matches(content).in_tokens(content)


@kernel
def _first_steps(forms: Indices, form_steps: Indices) -> tuple[Indices, Indices]:
    """The positions whose word is on the trail, and their steps, which are their numbers there."""
    firsts, steps = np.empty(len(forms), np.int32), np.empty(len(forms), np.int32)
    count = np.uint64(0)
    for position in range(len(forms)):
        firsts[count], steps[count] = position, form_steps[np.uint32(forms[position])]
        count += np.uint64(steps[count] != ABSENT)
    return firsts[:count], steps[:count]


@kernel
def _longer(
    length: int, firsts: Indices, steps: Indices, step_keys: Keys, goes_on: Mask, links: Keys, scales: Keys
) -> tuple[Indices, Keys]:
    """The windows with one more word, where both the text and the trail go on."""
    new_firsts, keys = np.empty(len(firsts), np.int32), np.empty(len(firsts), np.uint64)
    count = np.uint64(0)
    for row in range(len(firsts) - (firsts[-1] + length == len(links))):
        step, added = np.uint32(steps[row]), np.uint32(firsts[row] + length)
        new_firsts[count], keys[count] = firsts[row], step_keys[step] * scales[added] + links[added]
        count += np.uint64(goes_on[step] & (scales[added] != 0))
    return new_firsts[:count], keys[:count]


@kernel
def _on_trail(firsts: Indices, steps: Indices) -> tuple[Indices, Indices]:
    new_firsts, new_steps = np.empty(len(firsts), np.int32), np.empty(len(firsts), np.int32)
    count = np.uint64(0)
    for row in range(len(firsts)):
        new_firsts[count], new_steps[count] = firsts[row], steps[row]
        count += np.uint64(steps[row] != ABSENT)
    return new_firsts[:count], new_steps[:count]


@kernel
def _in_order(
    firsts: Indices, rows: Indices, length_bounds: Indices, positions: int
) -> tuple[Indices, Indices, Indices]:
    """The arrays of `Matches`, by a counting sort of windows that come by length. A row may be ABSENT."""
    places = np.zeros(positions + 1, np.uint32)
    for window in range(len(firsts)):
        places[np.uint32(firsts[window] + 1)] += rows[window] != ABSENT
    total = np.uint32(0)
    for position in range(len(places)):
        places[position] = total = np.uint32(total + places[position])
    # One more each, where the windows without a row are dropped.
    found, starts, lasts = (
        np.empty(total + 1, np.int32),
        np.empty(total + 1, np.int32),
        np.empty(total + 1, np.int32),
    )
    for extra in range(len(length_bounds) - 1):
        for window in range(np.uint32(length_bounds[extra]), np.uint32(length_bounds[extra + 1])):
            first, is_match = np.uint32(firsts[window]), rows[window] != ABSENT
            place = places[first] if is_match else total
            found[place], starts[place], lasts[place] = rows[window], first, first + extra
            places[first] += is_match
    return found[:total], starts[:total], lasts[:total]
