"""Where some phrases occur in a segment."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import sum_by_group
from supergram.arrays.types import Counts, Indices, Mask
from supergram.counting.tally import count_in_documents
from supergram.counting.windows import Content


class Present(NamedTuple):
    """The `rows` that occur, in order of first appearance, and the place of each match among them."""

    rows: Indices
    groups: Indices

    def sum(self, values: Counts | Mask) -> Counts:
        return sum_by_group(self.groups, values.astype(np.int64, copy=False), len(self.rows))


@dataclass(frozen=True)
class Matches:
    """Each occurrence's row, and its first and last position: in the text's order, then shortest first."""

    rows: Indices
    firsts: Indices
    lasts: Indices

    def __iter__(self) -> Iterator[Indices]:
        return iter((self.rows, self.firsts, self.lasts))

    def take(self, chosen: Counts | Mask) -> "Matches":
        return Matches(self.rows[chosen], self.firsts[chosen], self.lasts[chosen])

    def in_tokens(self, content: Content) -> "Matches":
        """With tokens in place of positions."""
        return Matches(self.rows, *_both_in(content.tokens, self.firsts, self.lasts))

    @cached_property
    def present(self) -> Present:
        return Present(*_number_rows(self.rows, int(self.rows.max(initial=0)) + 1))

    def counts(self, documents: Indices) -> tuple[Counts, Counts]:
        """For each row that occurs, its frequency and the documents that hold it, given each match's."""
        return count_in_documents(self.present.groups, documents, len(self.present.rows))


@kernel
def _number_rows(rows: Indices, row_count: int) -> tuple[Indices, Indices]:
    """The arrays of `Present`. `numbers` counts from 1, so that 0 can mean unseen."""
    numbers, groups = np.zeros(row_count, np.int32), np.empty(len(rows), np.int32)
    present = np.empty(len(rows) + 1, np.int32)
    count = 0
    for match in range(len(rows)):
        row = np.uint32(rows[match])
        is_new = numbers[row] == 0
        present[np.uint32(count)] = row
        count += is_new
        numbers[row] += count * is_new
        groups[match] = numbers[row] - 1
    return present[:count], groups


@kernel
def _both_in(tokens: Indices, firsts: Indices, lasts: Indices) -> tuple[Indices, Indices]:
    first_tokens, last_tokens = np.empty(len(firsts), np.int32), np.empty(len(firsts), np.int32)
    for match in range(len(firsts)):
        first_tokens[match] = tokens[np.uint32(firsts[match])]
        last_tokens[match] = tokens[np.uint32(lasts[match])]
    return first_tokens, last_tokens
