"""Runs a method's steps over the segments, a stage at a time.

Between stages there is one value for each language: what the steps so far have returned for its lists.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from supergram.corpus.segment import Size, merits_a_list, total_size
from supergram.counting.lists import Lists
from supergram.counting.steps import Stage, Steps, Values
from supergram.counting.windows import Content
from supergram.model.errors import SupergramError
from supergram.plan.batching import StoredSegment
from supergram.plan.flow import Flow, Piece
from supergram.plan.job import Job
from supergram.plan.kept_totals import earlier_of
from supergram.plan.scratch import Stored

T = TypeVar("T")
SoFar = tuple[str, Stored[Values]]  # After their language.
Shard = tuple[str, int, int]  # The language of its lists, the place of its pass in the stage, and its number.
Pruned = tuple[int, int, Stored[Any]]
AfterRead = tuple[str, Iterable[Pruned | Stored[Values]]]  # All that a language has after a read.

_warn_once = lru_cache(logging.getLogger(__name__).warning)


def run_steps(
    steps: Steps, result: T, segments: Flow[StoredSegment], references: Sequence[StoredSegment], job: Job
) -> Flow[Stored[T]]:
    """For each language, the value of the promise `result`.

    Large values leave a step only as a Stored: Beam pickles some of what each step yields, to weigh it.
    """
    by_language = segments.map("Key segments", _by_language).group("Group by language")
    so_far = by_language.map("Begin lists", _begin, references, job)
    *earlier, last = steps.stages_until(result)
    for number, stage in enumerate(earlier, 1):
        name = f"{number} {stage.name}"
        so_far = _read(name, stage, so_far, segments, references, job).map(
            f"{name}: conclude", _go_on, stage, job
        )
    name = f"{len(earlier) + 1} {last.name}"
    return _read(name, last, so_far, segments, references, job).map(
        f"{name}: conclude", _end, last, result, job
    )


def _read(
    name: str,
    stage: Stage,
    so_far: Flow[SoFar],
    segments: Flow[StoredSegment],
    references: Sequence[StoredSegment],
    job: Job,
) -> Flow[AfterRead]:
    known = so_far.whole()
    if stage.reads_reference:
        segments = so_far.map(f"{name}: list", _in_its_language, references).spread(f"{name}: spread")
    shards = segments.map(f"{name}: scan", _scan, stage, known, job).merge(f"{name}: merge", job.scratch)
    pruned = shards.map(f"{name}: prune", _prune, stage, known, job)
    return pruned.join(f"{name}: join", so_far).group(f"{name}: group")


def content_of(stored: StoredSegment, lists: Lists, job: Job) -> Content:
    segment = stored.segment.load()
    return job.method.content(segment, lists.numbered(lists.of_parts(segment)))


def _by_language(segment: StoredSegment) -> Iterator[tuple[str, StoredSegment]]:
    yield segment.language, segment


def _begin(
    group: tuple[str, Iterable[StoredSegment]], references: Sequence[StoredSegment], job: Job
) -> Iterator[SoFar]:
    """In document scope the segments are those of one long document, or one segment holds many whole ones."""
    language, segments, settings = group[0], list(group[1]), job.settings
    names, sizes = pa.nulls(1, pa.string()), [total_size(segment.size for segment in segments)]
    if settings.scope == "document":
        first = segments[0].segment.load()
        names = first.parts.documents
        if not first.owner:
            sizes = [
                Size(words, 1, words * is_own)
                for words, is_own in zip(first.parts.words.tolist(), first.parts.is_own.tolist(), strict=True)
            ]
    if not (is_wanted := np.array(list(map(merits_a_list, sizes)))).any():
        return
    reference_size = total_size(one.size for one in references if one.language == language)
    if settings.reference and not references and job.needs_a_reference:
        raise SupergramError("--reference: none of its documents can be read, so there is no contrast.")
    if settings.reference and not reference_size.words:
        _warn_once(f"The reference holds no readable text in {language!r}, so that list has no contrast.")
    words, documents, _ = np.array(sizes, np.int64).T.copy()
    thresholds = np.array([settings.min_frequency or job.method.threshold(size.words) for size in sizes])
    # A language may start late in a long text, and then no document was counted.
    lists = Lists(
        settings, language, names, words, np.maximum(documents, 1), thresholds, is_wanted, reference_size
    )
    yield _broadcast(Values.of(lists, earlier_of(lists, segments, job)), job)


def _broadcast(values: Values, job: Job) -> SoFar:
    return values.lists.language, job.scratch.broadcast(values, values.lists.language)


def _in_its_language(so_far: SoFar, references: Iterable[StoredSegment]) -> Iterator[StoredSegment]:
    return (segment for segment in references if segment.language == so_far[0])


def _scan(
    stored: StoredSegment, stage: Stage, known: Iterable[SoFar], job: Job
) -> Iterator[tuple[Shard, Piece]]:
    if so_far := dict(known).get(stored.language):
        values = so_far.load()
        content = content_of(stored, values.lists, job)
        content = replace(content, was_counted=stored.stamp in values.counted_before)
        for place, one in enumerate(stage.passes(values)):
            for number, counts in one.scan(content):
                yield (
                    (stored.language, place, number),
                    Piece(counts, one.accumulator, values.lists.shard_count),
                )
    job.report(stage.name, stored.size.words)


def _prune(
    merged: tuple[Shard, Stored[Any]], stage: Stage, known: Iterable[SoFar], job: Job
) -> Iterator[tuple[str, Any]]:
    (language, place, number), total = merged
    kept = stage.passes(dict(known)[language].load())[place].prune(total.take())
    yield language, (place, number, job.scratch.carry(kept))


def _conclude(group: AfterRead, stage: Stage) -> Values:
    so_far, shards = None, []
    for value in group[1]:
        if isinstance(value, tuple):
            shards.append((value[0], value[1], value[2].take()))
        else:
            so_far = value.take()
    assert so_far
    return stage.conclude(so_far, (shards.pop() for _ in range(len(shards))))


def _go_on(group: AfterRead, stage: Stage, job: Job) -> Iterator[SoFar]:
    yield _broadcast(_conclude(group, stage), job)


def _end(group: AfterRead, stage: Stage, result: T, job: Job) -> Iterator[Stored[T]]:
    yield job.scratch.carry(_conclude(group, stage)[result])
