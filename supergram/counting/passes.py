"""A pass reads every segment of some lists once, and returns a value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from supergram.counting.tally import TallyAccumulator
from supergram.counting.windows import Content

T_co = TypeVar("T_co", covariant=True)


class Accumulator(Protocol):
    """Merges the pieces of one shard, in any order."""

    def add(self, piece: Any) -> None: ...

    def pieces(self) -> Iterable[Any]:
        """All that was added, in as few pieces as it takes."""

    def total(self) -> Any: ...


class Gathered(list[Any]):
    """The accumulator for pieces that cannot be merged."""

    add = list.append

    def pieces(self) -> list[Any]:
        return self

    total = pieces


class Pass(ABC, Generic[T_co]):
    """Scan each segment, merge by shard, prune each shard, then conclude from all of them.

    Its fields are what it needs of earlier passes.
    """

    accumulator: ClassVar[type[Accumulator]] = TallyAccumulator
    reads_reference: ClassVar[bool] = False

    @abstractmethod
    def scan(self, content: Content) -> Iterator[tuple[int, Any]]:
        """What one segment contributes, as (shard, piece)."""

    def prune(self, total: Any) -> Any:
        """What must be kept of a shard, now that it is complete."""
        return total

    @abstractmethod
    def conclude(self, shards: Iterable[tuple[int, Any]]) -> T_co:
        """The shards come in any order."""


def bytes_in(piece: Any) -> int:
    return sum(map(bytes_in, piece)) if isinstance(piece, tuple) else getattr(piece, "nbytes", 0)
