"""A flow is a collection of values on their way through the plan. A runner says what its steps do.

`Loop` runs them here and now. `transforms.beam_flow` adds them to a Beam graph.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from supergram.counting.passes import Accumulator
from supergram.plan.scratch import Scratch, Stored

P = ParamSpec("P")
K = TypeVar("K")
T = TypeVar("T")
U = TypeVar("U")


class Piece(NamedTuple):
    """Some counts, the accumulator that merges them, and the shards over which their pass is spread."""

    counts: Any
    accumulator: type[Accumulator]
    shard_count: int


class Flow(ABC, Generic[T]):
    """Each step has a name, which is unique in the plan."""

    @abstractmethod
    def map(
        self, name: str, step: Callable[Concatenate[T, P], Iterable[U]], /, *more: P.args, **_: P.kwargs
    ) -> "Flow[U]":
        """All that the step yields for each value. That flow may be read once, unless it is made `whole`."""

    @abstractmethod
    def split(
        self,
        name: str,
        outputs: Sequence[str],
        step: Callable[Concatenate[T, P], Iterable[tuple[str, Any]]],
        /,
        *more: P.args,
        **_: P.kwargs,
    ) -> "dict[str, Flow[Any]]":
        """As `map`, for a step that yields each value after the name of its output."""

    @abstractmethod
    def whole(self) -> Sequence[T]:
        """All its values, as an argument for a step of another flow. They must be few and small."""

    @abstractmethod
    def gather(self, name: str, size: int, size_of: Callable[[T], int]) -> "Flow[Iterable[T]]":
        """In runs of about that size, or longer."""

    @abstractmethod
    def group(self: "Flow[tuple[K, U]]", name: str) -> "Flow[tuple[K, Iterable[U]]]": ...

    @abstractmethod
    def merge(self: "Flow[tuple[K, Piece]]", name: str, scratch: Scratch) -> "Flow[tuple[K, Stored[Any]]]":
        """The total of each key's pieces."""

    @abstractmethod
    def spread(self, name: str) -> "Flow[T]":
        """The same values, dealt out anew among the workers, and from here on the same after a retry."""

    @abstractmethod
    def join(self, name: str, *others: "Flow[T]") -> "Flow[T]":
        """The values of all."""

    @abstractmethod
    def beside(self, name: str, values: Sequence[U]) -> "Flow[U]":
        """Another flow on the same runner."""
