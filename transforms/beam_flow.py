"""The plan on Beam: each of its steps adds a transform to the graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar, cast

import apache_beam as beam
from apache_beam.typehints.decorators import IOTypeHints

from supergram.plan.flow import Flow, Piece
from supergram.plan.scratch import Scratch
from transforms.merging import MergeCountsFn

K = TypeVar("K")
T = TypeVar("T")
U = TypeVar("U")

CATALOG_SHARDS = 16  # On a cluster, for an input of unknown size.


class BeamFlow(Flow[T]):
    def __init__(self, values: beam.PCollection) -> None:
        self.values = values

    def map(self, name: str, step: Callable[..., Iterable[U]], /, *more: Any, **_: Any) -> "BeamFlow[U]":
        return self._next(self.values | name >> beam.ParDo(self._do(step), *more))

    def split(
        self,
        name: str,
        outputs: Sequence[str],
        step: Callable[..., Iterable[tuple[str, Any]]],
        /,
        *more: Any,
        **_: Any,
    ) -> dict[str, Flow[Any]]:
        tag = self._do(partial(_tagged, step))
        tagged = self.values | name >> beam.ParDo(tag, *more).with_outputs(*outputs)
        return {output: self._next(tagged[output]) for output in outputs}

    def whole(self) -> Sequence[T]:
        return cast("Sequence[T]", beam.pvalue.AsList(self.values))

    def gather(self, name: str, size: int, size_of: Callable[[T], int]) -> "BeamFlow[Iterable[T]]":
        return self._next(self.values | name >> beam.BatchElements(size, size, element_size_fn=size_of))

    def group(self: "BeamFlow[tuple[K, U]]", name: str) -> "BeamFlow[tuple[K, Iterable[U]]]":
        return self._next(self.values | name >> beam.GroupByKey())

    def merge(self: "BeamFlow[tuple[K, Piece]]", name: str, scratch: Scratch) -> "BeamFlow[tuple[K, Any]]":
        return self._next(self.values | name >> beam.CombinePerKey(MergeCountsFn(scratch)))

    def spread(self, name: str) -> "BeamFlow[T]":
        return self._next(self.values | name >> beam.Reshuffle())

    def join(self, name: str, *others: Flow[T]) -> "BeamFlow[T]":
        return self._next([self.values, *map(collection_of, others)] | name >> beam.Flatten())

    def beside(self, name: str, values: Sequence[U]) -> "BeamFlow[U]":
        return BeamFlow(self.values.pipeline | name >> beam.Create(values).with_output_types(Any))

    def _next(self, values: beam.PCollection) -> "BeamFlow[Any]":
        return BeamFlow(values)

    def _do(self, step: Callable[..., Iterable[Any]]) -> beam.DoFn:
        return _StepFn(step)


def collection_of(flow: Flow[Any]) -> beam.PCollection:
    assert isinstance(flow, BeamFlow)
    return flow.values


class SeveralCollections(beam.PTransform):
    """For a transform that takes or returns several collections, each of which has its own type.

    Beam would read one type from the annotations of `expand`, and warn that it cannot.
    """

    def default_type_hints(self) -> IOTypeHints:
        return IOTypeHints.empty()


class _StepFn(beam.DoFn):
    """It also keeps the plan's annotations, which are for mypy, from Beam's choice of coders."""

    def __init__(self, step: Callable[..., Iterable[Any]]) -> None:
        super().__init__()
        self._step = step

    def process(self, value: Any, *more: Any) -> Iterable[Any]:
        return self._step(value, *more)


def _tagged(step: Callable[..., Iterable[tuple[str, Any]]], *arguments: Any) -> Iterator[Any]:
    for output, result in step(*arguments):
        yield beam.pvalue.TaggedOutput(output, result)
