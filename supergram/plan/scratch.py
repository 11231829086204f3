"""Where values wait between the steps of the plan: in memory for the library, and in files on Beam.

A step hands on a Stored, which is small, and the next step loads the value from it.
"""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import pyarrow as pa

from supergram.corpus.segment import Segment

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Stored(Protocol[T_co]):
    def load(self) -> T_co: ...

    def take(self) -> T_co:
        """Load it for the last time."""
        return self.load()


@dataclass(frozen=True)
class Inline(Stored[T], Generic[T]):
    """Not put away at all: it goes wherever this goes, also through a runner's shuffle."""

    value: T

    def load(self) -> T:
        return self.value


class Scratch:
    """This one leaves everything in memory."""

    def put_batch(self, batch: pa.Table) -> Stored[pa.Table]:
        return Inline(batch)

    def put_segment(self, segment: Segment) -> Stored[Segment]:
        return Inline(segment)

    def broadcast(self, value: T, language: str) -> Stored[T]:
        """For what every worker needs while it scans the segments of a language."""
        return Inline(value)

    def carry(self, value: T) -> Stored[T]:
        """For a value of bounded size on its way through a shuffle, to be taken once."""
        return Inline(value)

    def spill(self, value: T) -> Stored[T]:
        """As `carry`, for values that together may not fit in one machine's memory."""
        return Inline(value)
