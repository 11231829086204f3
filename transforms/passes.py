"""Spreads a method's passes over workers. There is one Findings element for each language."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import apache_beam as beam

from supergram.corpus.segment import Size, merits_a_list, total_size
from supergram.counting.passes import Accumulator, Findings, Pass, Stage, weight_of
from supergram.methods.method import Method
from transforms import progress
from transforms.parking import Parked, park, park_on_disk
from transforms.scratch import Scratch
from transforms.tokenizing import StoredSegment

# Its language, which of the passes it belongs to, and its number.
Shard = tuple[str, int, int]
Known = tuple[str, Parked[Findings]]

# What a worker may hold for all the shards of a pass together.
_HELD_BYTES = 256 << 20


class BeginLists(beam.PTransform):
    """The size and the threshold of each language's list."""

    def __init__(
        self, method: Method, scratch: Scratch, references: beam.PCollection[StoredSegment] | None
    ) -> None:
        super().__init__()
        self._method, self._scratch, self._references = method, scratch, references

    def expand(self, segments: beam.PCollection[StoredSegment]) -> beam.PCollection[Known]:
        others = beam.pvalue.AsDict(self._references | "Reference" >> _Sizes()) if self._references else {}
        return (
            segments
            | "Corpus" >> _Sizes()
            | "Begin" >> beam.FlatMap(_begin, self._method, self._scratch, others)
        )


class _Sizes(beam.PTransform):
    def expand(self, segments: beam.PCollection[StoredSegment]) -> beam.PCollection[tuple[str, Size]]:
        sizes = segments | beam.Map(lambda segment: (segment.language, segment.size))
        return sizes | beam.CombinePerKey(total_size)


@dataclass(frozen=True)
class _Work:
    passes: Sequence[Pass]
    refinements: Sequence[Callable[[Findings], Findings]]
    method: Method
    scratch: Scratch


class RunPasses(beam.PTransform):
    """One read of the segments: emit by hash shard, combine each shard, conclude, and refine the findings."""

    def __init__(
        self, stage: Stage, method: Method, scratch: Scratch, findings: beam.PCollection[Known]
    ) -> None:
        super().__init__()
        self._work, self._findings = _Work(*stage, method, scratch), findings

    def expand(self, segments: beam.PCollection[StoredSegment]) -> beam.PCollection[Known]:
        known = beam.pvalue.AsDict(self._findings)
        shards = (
            segments
            | "Emit" >> beam.FlatMap(_scan, self._work, known)
            | "Count" >> beam.CombinePerKey(_AccumulateFn(self._work))
            | "Prune" >> beam.Map(_prune, self._work, known)
        )
        return self._findings | "Conclude" >> beam.Map(_conclude, self._work, beam.pvalue.AsIter(shards))


@dataclass
class _Pile:
    """The pieces of one shard: some merged in memory, and the rest parked."""

    held: Accumulator | None = None
    unweighed_bytes: int = 0
    parked: list[Parked[list[Any]]] = field(default_factory=list)


class _AccumulateFn(beam.CombineFn):
    """Beam bounds a lifted combiner by its keys and not by its bytes, so this one bounds itself."""

    def __init__(self, work: _Work) -> None:
        super().__init__()
        self._work = work

    def create_accumulator(self) -> _Pile:
        return _Pile()

    def add_input(self, pile: _Pile, emitted: tuple[int, int, Any]) -> _Pile:
        which, shard_count, piece = emitted
        if pile.held is None:
            pile.held = self._work.passes[which].accumulator()
        pile.held.add(piece)
        pile.unweighed_bytes += weight_of(piece)
        if pile.unweighed_bytes > (share := _HELD_BYTES // shard_count):
            pile.unweighed_bytes = sum(map(weight_of, pile.held.pieces()))
            if pile.unweighed_bytes > share // 2:
                return _Pile(
                    parked=[*pile.parked, park_on_disk(list(pile.held.pieces()), self._work.scratch)]
                )
        return pile

    def merge_accumulators(self, piles: Iterable[_Pile]) -> _Pile:
        return _Pile(parked=[parked for pile in piles for parked in self.compact(pile).parked])

    def compact(self, pile: _Pile) -> _Pile:
        if pile.held is None:
            return pile
        return _Pile(parked=[*pile.parked, park(list(pile.held.pieces()), self._work.scratch)])

    def extract_output(self, pile: _Pile) -> list[Parked[list[Any]]]:
        return self.compact(pile).parked


def _begin(
    sized: tuple[str, Size], method: Method, scratch: Scratch, references: dict[str, Size]
) -> Iterator[Known]:
    language, size = sized
    if merits_a_list(size):
        yield language, park(method.begin(language, size, references.get(language, Size())), scratch)


def _scan(
    stored: StoredSegment, work: _Work, known: dict[str, Parked[Findings]]
) -> Iterator[tuple[Shard, Any]]:
    if stored.language in known:
        content, findings = work.method.content(stored.fetch()), known[stored.language].shared()
        for which, one in enumerate(work.passes):
            for shard, piece in one.scan(content, findings):
                yield (stored.language, which, shard), (which, findings.shard_count, piece)
    progress.report(type(work.passes[0]).__name__, stored.size.words)


def _prune(
    combined: tuple[Shard, list[Parked[list[Any]]]], work: _Work, known: dict[str, Parked[Findings]]
) -> tuple[Shard, Parked[Any]]:
    (language, which, _), piles = combined
    total = work.passes[which].accumulator()
    for pile in piles:
        for piece in pile.take():
            total.add(piece)
    return combined[0], park(work.passes[which].prune(total.total(), known[language].shared()), work.scratch)


def _conclude(so_far: Known, work: _Work, shards: Iterable[tuple[Shard, Parked[Any]]]) -> Known:
    language, parked = so_far
    findings, own = parked.shared(), [(shard[1:], pruned) for shard, pruned in shards if shard[0] == language]
    parked.release()
    for which, one in enumerate(work.passes):
        findings = one.conclude(
            ((number, pruned.take()) for (of, number), pruned in own if of == which), findings
        )
    for refine in work.refinements:
        findings = refine(findings)
    return language, park(findings, work.scratch)
