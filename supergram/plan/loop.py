"""Runs the plan in this thread, one step after another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import pyarrow as pa

from supergram.counting.passes import Accumulator
from supergram.plan.flow import Flow, Piece
from supergram.plan.scratch import Inline, Scratch, Stored

K = TypeVar("K")
T = TypeVar("T")
U = TypeVar("U")


class Loop(Flow[T]):
    """A `split` keeps its outputs until they are read. Given a `scratch`, it keeps the tables there."""

    def __init__(self, values: Iterable[T], scratch: Scratch | None = None) -> None:
        self._values: Iterable[T] | None = values
        self._scratch = scratch

    def __iter__(self) -> Iterator[T]:
        values = self._values
        assert values is not None, "What `map` returns may be read once."
        self._values = values if isinstance(values, list | _Outputs) else None
        return iter(values)

    def map(self, name: str, step: Callable[..., Iterable[U]], /, *more: Any, **_: Any) -> "Loop[U]":
        return self._next(chain.from_iterable(step(value, *more) for value in self))

    def split(
        self,
        name: str,
        outputs: Sequence[str],
        step: Callable[..., Iterable[tuple[str, Any]]],
        /,
        *more: Any,
        **_: Any,
    ) -> dict[str, Flow[Any]]:
        values = {output: _Outputs(self._scratch) for output in outputs}
        for output, value in self.map(name, step, *more):
            values[output].append(value)
        return {output: self._next(own) for output, own in values.items()}

    def whole(self) -> list[T]:
        self._values = values = list(self)
        return values

    def gather(self, name: str, size: int, size_of: Callable[[T], int]) -> "Loop[Iterable[T]]":
        return self._next([iter(self)])

    def group(self: "Loop[tuple[K, U]]", name: str) -> "Loop[tuple[K, Iterable[U]]]":
        groups = defaultdict(list)
        for key, value in self:
            groups[key].append(value)
        return self._next(list(groups.items()))

    def merge(self: "Loop[tuple[K, Piece]]", name: str, scratch: Scratch) -> "Loop[tuple[K, Any]]":
        merged: dict[K, Accumulator] = {}
        for key, piece in self:
            if key not in merged:
                merged[key] = piece.accumulator()
            merged[key].add(piece.counts)
        return self._next((key, Inline(merged.pop(key).total())) for key in list(merged))

    def spread(self, name: str) -> "Loop[T]":
        return self._next(self.whole())

    def join(self, name: str, *others: Flow[T]) -> "Loop[T]":
        return self._next(list(chain(self, *map(values_of, others))))

    def beside(self, name: str, values: Sequence[U]) -> "Loop[U]":
        return self._next(list(values))

    def _next(self, values: Iterable[U]) -> "Loop[U]":
        return Loop(values, self._scratch)


class _Outputs:
    def __init__(self, scratch: Scratch | None) -> None:
        self._scratch = scratch
        self._stored: list[Stored[Any]] = []

    def append(self, value: object) -> None:
        if self._scratch and isinstance(value, pa.Table):
            self._stored.append(self._scratch.put_batch(value))
        else:
            self._stored.append(Inline(value))

    def __iter__(self) -> Iterator[Any]:
        return (stored.load() for stored in self._stored)


def values_of(flow: Flow[T]) -> Iterator[T]:
    """Of a flow that began as a Loop."""
    assert isinstance(flow, Loop)
    return iter(flow)
