"""The documents of a stream are packed as they arrive, so that a window is only a list of their files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa

from supergram.corpus.batches import owner_of, pack, sort_out
from supergram.model.rejection import Rejection
from supergram.plan.batching import Batch, Input, parts_in
from supergram.plan.job import Job
from supergram.plan.scratch import Stored


@dataclass(frozen=True)
class Packed:
    """Whole texts that came together, or one piece of a long text. Each row has its own `arrival`."""

    table: Stored[pa.Table]
    rows: int
    bytes: int
    is_piece: bool


@dataclass(frozen=True)
class _ArrivedBatch(Batch):
    tables: tuple[Stored[pa.Table], ...]

    def rows(self, *, with_text: bool = True) -> pa.Table:
        return pa.concat_tables(table.load() for table in self.tables).combine_chunks()


def pack_arrivals(timed: Iterable[tuple[int, Input]], job: Job) -> Iterator[Packed | Rejection]:
    """Each input comes after its time."""
    rejections: list[Rejection] = []
    whole: list[pa.Table] = []
    size = 0
    for time, own in groupby(timed, itemgetter(0)):
        parts = sort_out(parts_in(map(itemgetter(1), own), job.files_for, []), rejections)
        for table in pack(parts, job.settings.batch_size):
            dated = table.append_column("arrival", pa.array(np.full(len(table), time)))
            if owner_of(table):
                yield _put([dated], job)
                continue
            whole.append(dated)
            if (size := size + dated.nbytes) >= job.settings.batch_size:
                yield _put(whole, job)
                whole, size = [], 0
    if whole:
        yield _put(whole, job)
    yield from rejections


def inputs_of(arrivals: Iterable[Packed | Rejection], batch_size: int) -> Iterator[Input]:
    """What arrived a little at a time is joined into batches of the usual size."""
    waiting: list[Stored[pa.Table]] = []
    size = 0
    for arrival in arrivals:
        if isinstance(arrival, Rejection):
            yield arrival
        elif arrival.is_piece:
            yield _ArrivedBatch((arrival.table,))
        else:
            if waiting and size + arrival.bytes > batch_size:
                yield _ArrivedBatch(tuple(waiting))
                waiting, size = [], 0
            waiting.append(arrival.table)
            size += arrival.bytes
    if waiting:
        yield _ArrivedBatch(tuple(waiting))


def _put(tables: list[pa.Table], job: Job) -> Packed:
    table = pa.concat_tables(tables).combine_chunks()
    return Packed(job.scratch.put_batch(table), len(table), table.nbytes, bool(owner_of(table)))
