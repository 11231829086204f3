"""RIPPER (Cohen, 1995), with a cost for false positives.

It is written here in NumPy since `wittgenstein`, the library for it, is too slow on tens of thousands of
candidates.
"""

from dataclasses import dataclass
from math import log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from supergram.arrays.types import Mask
from supergram.model.ruleset import Columns, Condition, Rule, RuleSet

Rows = NDArray[np.intp]
Clause = tuple[int, ...]  # A rule in the making: the numbers of its conditions.

_THRESHOLDS = 24  # For each numeric feature.
_COMMONEST_VALUES = 24  # For each feature of strings.
_SURPLUS_BITS = 64  # Cohen's margin over the shortest description so far.
_OPTIMISATIONS = 2


def learn(columns: Columns, is_term: Mask, *, cost: float, random: np.random.Generator) -> RuleSet:
    """Rules for the terms, where a false positive costs `cost` times as much as a false negative."""
    conditions = [each for name in sorted(columns) for each in _possible_conditions(name, columns[name])]
    if not conditions:
        return RuleSet(())
    holds = np.stack([condition.holds(columns) for condition in conditions])
    learner = _Ripper(holds, is_term, cost, random)
    rules, left = [], np.ones(len(is_term), dtype=bool)
    for clause in learner.clauses():
        first = left & learner.covered([clause])
        left &= ~first
        own = _tightest([conditions[number] for number in clause])
        rules.append(Rule(own, int((first & is_term).sum()), int((first & ~is_term).sum())))
    return RuleSet(tuple(rules))


def _possible_conditions(name: str, column: NDArray[Any]) -> list[Condition]:
    if column.dtype.kind in "OU":
        values, counts = np.unique(column.astype(str), return_counts=True)
        commonest = values[np.argsort(-counts, kind="stable")[:_COMMONEST_VALUES]]
        return [Condition(name, test, str(value)) for test in ("=", "!=") for value in commonest]
    cuts = np.unique(column[np.isfinite(column)])
    if len(cuts) > _THRESHOLDS:
        cuts = np.quantile(column[np.isfinite(column)], np.linspace(0.01, 0.99, _THRESHOLDS), method="lower")
    # Rounded, so that the rule that is printed is the rule that is applied.
    rounded = sorted({float(f"{cut:.4g}") for cut in cuts})
    return [Condition(name, test, cut) for test in ("<=", ">=") for cut in rounded]


def _tightest(conditions: list[Condition]) -> tuple[Condition, ...]:
    """Without the bounds that a later one implies. A rule only ever narrows as it grows."""
    kept = {
        (each.feature, each.operator, each.value if isinstance(each.value, str) else None): each
        for each in conditions
    }
    return tuple(kept.values())


@dataclass
class _Ripper:
    """`holds[c, r]` says whether condition c holds for row r. A term weighs 1, any other row `cost`."""

    holds: Mask
    is_term: Mask
    cost: float
    random: np.random.Generator

    def clauses(self) -> list[Clause]:
        clauses = self._thin(self._extend([]))
        for _ in range(_OPTIMISATIONS):
            for place in range(len(clauses)):
                clauses = self._reconsider(clauses, place)
            clauses = self._thin(self._extend(clauses))
        return clauses

    def covered(self, clauses: list[Clause]) -> Mask:
        covered = np.zeros(len(self.is_term), dtype=bool)
        for clause in clauses:
            covered |= self.holds[list(clause)].all(axis=0)
        return covered

    def _extend(self, clauses: list[Clause]) -> list[Clause]:
        """Add rules for the terms still uncovered, until one does harm or the description grows long."""
        shortest = self._bits(clauses)
        while self.is_term[left := ~self.covered(clauses)].any():
            growing, pruning = self._split(left)
            clause = self._prune(self._grow((), growing), pruning, by_errors=False)
            terms, others = self._weigh(left & self.covered([clause]))
            bits = self._bits([*clauses, clause])
            if not clause or terms <= others or bits > shortest + _SURPLUS_BITS:
                break
            clauses, shortest = [*clauses, clause], min(shortest, bits)
        return clauses

    def _reconsider(self, clauses: list[Clause], place: int) -> list[Clause]:
        """The best of a rule, a replacement grown from nothing, and a revision grown from the rule."""
        before, after = clauses[:place], clauses[place + 1 :]
        growing, pruning = self._split(~self.covered(before + after))
        rivals = [
            self._prune(self._grow(start, growing), pruning, by_errors=True) for start in ((), clauses[place])
        ]
        return min(([*before, each, *after] for each in (clauses[place], *rivals) if each), key=self._bits)

    def _thin(self, clauses: list[Clause]) -> list[Clause]:
        """Drop each rule that costs more bits than it saves, unless it is the only one."""
        for place in reversed(range(len(clauses))):
            without = clauses[:place] + clauses[place + 1 :]
            if without and self._bits(without) <= self._bits(clauses):
                clauses = without
        return clauses

    def _split(self, chosen: Mask) -> tuple[Rows, Rows]:
        """Two thirds of each class to grow a rule on, and a third to prune it on."""
        rows = self.random.permutation(np.flatnonzero(chosen))
        rows = rows[np.argsort(self.is_term[rows], kind="stable")]
        return np.sort(np.delete(rows, np.s_[2::3])), rows[2::3]

    def _grow(self, clause: Clause, rows: Rows) -> Clause:
        """Add the condition of most FOIL gain, p · (log precision after - log precision before), in turn."""
        rows = rows[self.holds[list(clause)][:, rows].all(axis=0)]
        terms, others = rows[self.is_term[rows]], rows[~self.is_term[rows]]
        while len(terms) and len(others):
            kept, wrong = (self.holds[:, part].sum(axis=1) for part in (terms, others))
            before = self._log_precision(len(terms), len(others))
            gains = kept * (self._log_precision(kept, wrong) - before)
            if gains[best := int(gains.argmax())] <= 0:
                break
            clause = (*clause, best)
            terms, others = terms[self.holds[best, terms]], others[self.holds[best, others]]
        return clause

    def _log_precision(self, terms: Any, others: Any) -> Any:
        return np.log2((terms + 1) / (terms + 1 + self.cost * (others + 1)))

    def _prune(self, clause: Clause, rows: Rows, *, by_errors: bool) -> Clause:
        """The start of the rule that does best on unseen rows: the most precise, or the least wrong."""
        if not clause or not self.is_term[rows].any():
            return clause
        fires = np.logical_and.accumulate(self.holds[list(clause)][:, rows], axis=0)
        terms, others = ((fires & side).sum(axis=1) for side in (self.is_term[rows], ~self.is_term[rows]))
        worth = terms - self.cost * others if by_errors else self._log_precision(terms, others)
        return clause[: int(worth.argmax()) + 1]

    def _weigh(self, chosen: Mask) -> tuple[float, float]:
        terms = int(np.count_nonzero(chosen & self.is_term))
        return terms, self.cost * (int(np.count_nonzero(chosen)) - terms)

    def _bits(self, clauses: list[Clause]) -> float:
        """The description length: of the rules, halved for redundancy, and of the rows they get wrong."""
        choices = len(self.holds)
        rules = sum(log2(len(each) + 1) + _subset_bits(choices, len(each), len(each)) for each in clauses)
        covered = self.covered(clauses)
        (found, false), (missed, refused) = self._weigh(covered), self._weigh(~covered)
        smaller, larger = sorted([(found + false, false), (missed + refused, missed)])
        # Quinlan's code expects half of the errors on each side, which penalises lopsided rule sets.
        errors = _subset_bits(*larger, (false + missed) / 2) + _subset_bits(*smaller, smaller[1])
        # Scaled back to the number of rows, so that the cost does not change the weight of the evidence.
        return rules / 2 + errors * len(covered) / (smaller[0] + larger[0])


def _subset_bits(size: float, chosen: float, expected: float) -> float:
    """The bits that pick `chosen` of `size` things for a reader who expects about `expected`."""
    if not size:
        return 0.0
    chance = min(max(expected / size, 1e-9), 1 - 1e-9)
    return -chosen * log2(chance) - (size - chosen) * log2(1 - chance)
