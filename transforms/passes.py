"""Spreads a method's passes over workers. There is one Findings element for each language."""

from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam

from supergram.counting.passes import Accumulator, Findings, Pass
from supergram.methods.method import Method
from supergram.tokens.segment import Size, total_size
from transforms import progress
from transforms.tokenizing import StoredSegment

Shard = tuple[str, int]
ByLanguage = dict[str, Findings]


class BeginLists(beam.PTransform):
    """The size and the threshold of each language's list."""

    def __init__(self, method: Method, references: beam.PCollection[StoredSegment] | None) -> None:
        super().__init__()
        self._method, self._references = method, references

    def expand(self, segments: beam.PCollection[StoredSegment]) -> beam.PCollection[tuple[str, Findings]]:
        others = beam.pvalue.AsDict(self._references | "Reference" >> _Sizes()) if self._references else {}
        return segments | "Corpus" >> _Sizes() | "Begin" >> beam.Map(_begin, self._method, others)


class _Sizes(beam.PTransform):
    def expand(self, segments: beam.PCollection[StoredSegment]) -> beam.PCollection[tuple[str, Size]]:
        return (
            segments
            | beam.Map(lambda segment: (segment.language, segment.size))
            | beam.CombinePerKey(total_size)
        )


class RunPass(beam.PTransform):
    """One pass: emit each segment's windows by hash shard, combine each shard, and conclude."""

    def __init__(self, step: Pass, method: Method, findings: beam.PCollection[tuple[str, Findings]]) -> None:
        super().__init__()
        self._step, self._method, self._findings = step, method, findings

    def expand(self, segments: beam.PCollection[StoredSegment]) -> beam.PCollection[tuple[str, Findings]]:
        known = beam.pvalue.AsDict(self._findings)
        shards = (
            segments
            | "Emit" >> beam.FlatMap(_scan, self._step, self._method, known)
            | "Count" >> beam.CombinePerKey(_AccumulateFn(self._step))
            | "Prune" >> beam.Map(_prune, self._step, known)
        )
        return self._findings | "Conclude" >> beam.Map(_conclude, self._step, beam.pvalue.AsIter(shards))


class _AccumulateFn(beam.CombineFn):
    def __init__(self, step: Pass) -> None:
        super().__init__()
        self._step = step

    def create_accumulator(self) -> Accumulator:
        return self._step.accumulator()

    def add_input(self, accumulator: Accumulator, piece: Any) -> Accumulator:
        accumulator.add(piece)
        return accumulator

    def merge_accumulators(self, accumulators: Iterable[Accumulator]) -> Accumulator:
        merged = self.create_accumulator()
        for accumulator in accumulators:
            for piece in accumulator.pieces():
                merged.add(piece)
        return merged

    def compact(self, accumulator: Accumulator) -> Accumulator:
        return self.merge_accumulators([accumulator])

    def extract_output(self, accumulator: Accumulator) -> Any:
        return accumulator.total()


def _begin(sized: tuple[str, Size], method: Method, references: dict[str, Size]) -> tuple[str, Findings]:
    language, size = sized
    return language, method.begin(language, size, references.get(language, Size()))


def _scan(
    stored: StoredSegment, step: Pass, method: Method, known: ByLanguage
) -> Iterator[tuple[Shard, Any]]:
    if stored.language not in known:  # A reference may have languages that the corpus lacks.
        return
    for shard, piece in step.scan(method.content(stored.fetch()), known[stored.language]):
        yield (stored.language, shard), piece
    progress.report(type(step).__name__, stored.size.words)


def _prune(combined: tuple[Shard, Any], step: Pass, known: ByLanguage) -> tuple[Shard, Any]:
    shard, total = combined
    return shard, step.prune(total, known[shard[0]])


def _conclude(so_far: tuple[str, Findings], step: Pass, shards: Iterable[Any]) -> tuple[str, Findings]:
    language, findings = so_far
    own = ((number, pruned) for (shard_language, number), pruned in shards if shard_language == language)
    return language, step.conclude(own, findings)
