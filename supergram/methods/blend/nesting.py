"""What the shorter candidates inside a phrase, and the longer ones around it, say of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Counts, Indices, Mask, Scores
from supergram.methods.candidates import Candidates


class _Cuts(NamedTuple):
    """For each gap between two content words: the position after it, its row, and that of each side."""

    positions: Indices
    rows: Indices
    lefts: Indices
    rights: Indices


@dataclass(frozen=True)
class Nesting:
    candidates: Candidates

    @cached_property
    def within_another(self) -> Counts:
        """The frequency of the commonest longer candidate that starts or ends with each, if that recurs."""
        frequency, cuts = self.candidates.frequency, self._cuts
        commonest, of_hosts = np.zeros(len(frequency) + 1, np.int64), frequency[cuts.rows]
        for side in (cuts.lefts, cuts.rights):
            np.maximum.at(commonest, side, of_hosts)
        return np.minimum(commonest[:-1] * (commonest[:-1] > 1), frequency)

    @property
    def ends_others(self) -> Counts:
        """How many longer candidates end with each."""
        return np.bincount(self._cuts.rights + 1, minlength=len(self.candidates) + 1)[1:]

    def cohesion(self, at: Mask | None = None) -> Scores:
        """At the weakest gap, or the weakest before a position in `at`: the share of its rarer side's uses.

        A side that is no candidate is never seen without the other.
        """
        weakest, rows, shares = np.ones(len(self.candidates)), self._cuts.rows, self._shares
        chosen = slice(None) if at is None else np.flatnonzero(at[self._cuts.positions])
        np.minimum.at(weakest, rows[chosen], shares[chosen])
        return weakest

    def dispensable(self, words: Mask) -> Scores:
        """Where one of these positions opens or ends a phrase: how often the rest does without it."""
        content, cuts, frequency = (
            self.candidates.content,
            self._cuts,
            np.append(self.candidates.frequency, 0),
        )
        opens = (cuts.positions - 1 == content.bounds[cuts.rows]) & words[cuts.positions - 1]
        ends = (cuts.positions + 1 == content.bounds[cuts.rows + 1]) & words[cuts.positions]
        of_rests = frequency[:-1].copy()
        for chosen, rests in ((opens, cuts.rights), (ends, cuts.lefts)):
            np.maximum.at(of_rests, cuts.rows[chosen], frequency[rests[chosen]])
        return 1 - frequency[:-1] / of_rests

    @cached_property
    def _shares(self) -> Scores:
        frequency, cuts = np.append(self.candidates.frequency, 0), self._cuts
        whole = frequency[cuts.rows]
        return whole / np.maximum(np.minimum(frequency[cuts.lefts], frequency[cuts.rights]), whole)

    @cached_property
    def _cuts(self) -> _Cuts:
        content = self.candidates.content
        positions = np.flatnonzero(content.scales).astype(np.int32)
        rows, firsts, lasts = content.parts[positions], content.bounds[:-1], content.bounds[1:] - 1
        index = KeyIndex(content.keys_between(firsts, lasts))
        owners = np.append(index.firsts, ABSENT).astype(np.int32)
        sides = ((firsts[rows], positions - 1), (positions, lasts[rows]))
        return _Cuts(positions, rows, *(owners[index.find(content.keys_between(*side))] for side in sides))
