"""Runs the plan in this thread, one step after another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from supergram.counting.passes import Accumulator
from supergram.plan.flow import Flow, Piece
from supergram.plan.scratch import Scratch

K = TypeVar("K")
T = TypeVar("T")
U = TypeVar("U")


class Loop(Flow[T]):
    def __init__(self, values: Iterable[T]) -> None:
        self._values: Iterable[T] | None = values

    def __iter__(self) -> Iterator[T]:
        values = self._values
        assert values is not None, "What `map` returns may be read once."
        self._values = values if isinstance(values, list) else None
        return iter(values)

    def map(self, name: str, step: Callable[..., Iterable[U]], /, *more: Any, **_: Any) -> "Loop[U]":
        return Loop(chain.from_iterable(step(value, *more) for value in self))

    def split(
        self,
        name: str,
        outputs: Sequence[str],
        step: Callable[..., Iterable[tuple[str, Any]]],
        /,
        *more: Any,
        **_: Any,
    ) -> dict[str, Flow[Any]]:
        values: dict[str, list[Any]] = {output: [] for output in outputs}
        for output, value in self.map(name, step, *more):
            values[output].append(value)
        return {output: Loop(own) for output, own in values.items()}

    def whole(self) -> list[T]:
        self._values = values = list(self)
        return values

    def gather(self, name: str, size: int, size_of: Callable[[T], int]) -> "Loop[Iterable[T]]":
        return Loop([iter(self)])

    def group(self: "Loop[tuple[K, U]]", name: str) -> "Loop[tuple[K, Iterable[U]]]":
        groups = defaultdict(list)
        for key, value in self:
            groups[key].append(value)
        return Loop(list(groups.items()))

    def merge(self: "Loop[tuple[K, Piece]]", name: str, scratch: Scratch) -> "Loop[tuple[K, Any]]":
        merged: dict[K, Accumulator] = {}
        for key, piece in self:
            if key not in merged:
                merged[key] = piece.accumulator()
            merged[key].add(piece.counts)
        return Loop((key, merged.pop(key).total()) for key in list(merged))

    def spread(self, name: str) -> "Loop[T]":
        return Loop(self.whole())

    def join(self, name: str, *others: Flow[T]) -> "Loop[T]":
        return Loop(list(chain(self, *map(values_of, others))))

    def beside(self, name: str, values: Sequence[U]) -> "Loop[U]":
        return Loop(list(values))


def values_of(flow: Flow[T]) -> Iterator[T]:
    """Of a flow that began as a Loop."""
    assert isinstance(flow, Loop)
    return iter(flow)
