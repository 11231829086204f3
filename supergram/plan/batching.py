"""The first step: from texts and files to batches."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa

from supergram.corpus.batches import pack, sort_out
from supergram.corpus.catalog import with_verdicts
from supergram.corpus.parts import Part, parts_of
from supergram.corpus.segment import Segment, Size
from supergram.files.systems import Files
from supergram.model.rejection import Rejection
from supergram.model.schemas import rejected_table
from supergram.plan import progress
from supergram.plan.flow import Flow
from supergram.plan.job import Job
from supergram.plan.scratch import Stored
from supergram.plan.scratch_folder import SegmentFile
from supergram.reading.document import Document
from supergram.reading.file_groups import FileGroup


@dataclass(frozen=True)
class StoredSegment:
    segment: Stored[Segment]
    language: str
    size: Size

    @property
    def stamp(self) -> str:
        """Tells a segment that is kept in a file from every other, also in a later run."""
        return f"{self.segment.checksum}-{self.size.words}" if isinstance(self.segment, SegmentFile) else ""


@dataclass(frozen=True)
class Tokenized:
    """What a batch gives by itself: its segments, and its chunk of some tables."""

    id: int
    segments: list[StoredSegment]
    tables: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Batch(ABC):
    """A later `arrival` replaces an earlier one. `verdicts` are its cards, once the catalog has decided."""

    id: int = field(default_factory=partial(secrets.randbits, 63))
    arrival: int = 1
    verdicts: Stored[pa.Table] | None = None

    @abstractmethod
    def rows(self, *, with_text: bool = True) -> pa.Table:
        """With the columns of `Part`, and a `reason` if it was stored."""

    def catalogued(self) -> pa.Table:
        assert self.verdicts
        return with_verdicts(self.rows(), self.verdicts.load())

    def as_tokenized_before(self, job: Job, lean: str) -> Tokenized | None:
        return None


@dataclass(frozen=True)
class NewBatch(Batch):
    table: Stored[pa.Table]

    def rows(self, *, with_text: bool = True) -> pa.Table:
        return self.table.load()


Input = str | Document | Rejection | FileGroup | Batch


def pack_batches(inputs: Flow[Input], job: Job) -> tuple[Flow[Batch], Flow[pa.Table]]:
    """The batches, and chunks of `rejected`. Files are read straight into batches, never held whole."""
    size = job.settings.batch_size
    runs = inputs.gather("Gather", size, partial(size_of_input, unknown=size))
    packed = runs.split("Pack", ("batches", "rejected"), pack_inputs, job)
    return packed["batches"], packed["rejected"]


def pack_inputs(inputs: Iterable[Input], job: Job) -> Iterator[tuple[str, Batch | pa.Table]]:
    ready: list[Batch] = []
    rejections: list[Rejection] = []
    for table in pack(sort_out(parts_in(inputs, job.files_for, ready), rejections), job.settings.batch_size):
        yield "batches", NewBatch(job.scratch.put_batch(table))
        job.report(progress.READ, len(table))
    yield from (("batches", batch) for batch in ready)
    if rejections:
        yield "rejected", rejected_table(rejections)


def parts_in(
    inputs: Iterable[Input], files_for: Callable[[str], Files], ready: list[Batch]
) -> Iterator[Part | Rejection]:
    """What is a batch already goes to `ready`."""
    for item in inputs:
        if isinstance(item, Rejection):
            yield item
        elif isinstance(item, Batch):
            ready.append(item)
        else:
            yield from item.read(files_for, parts_of) if isinstance(item, FileGroup) else parts_of(item)


def size_of_input(item: Input, unknown: int) -> int:
    if isinstance(item, Document) and isinstance(item.text, str):
        return len(item.text) + 1
    return len(item) + 1 if isinstance(item, str | Rejection) else unknown
