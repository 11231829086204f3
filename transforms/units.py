"""The library's loop on one worker, with its chunks marked for a later update."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from supergram.corpus.tokenizing import BATCH_TABLES
from supergram.model.settings import Settings
from supergram.plan.lists import NamedChunk, Shelve, Shelved, extract_batches
from supergram.store.generation import of_unit


def extract_units(
    units: Iterable[tuple[int, pa.Table]], settings: Settings, references: Sequence[Shelved], shelve: Shelve
) -> Iterator[NamedChunk]:
    """`extract_batches` on numbered batches. A chunk that one batch gives by itself carries its number."""
    unit = 0

    def batches() -> Iterator[pa.Table]:
        nonlocal unit
        for number, batch in units:
            unit = number
            yield batch

    for name, chunk in extract_batches(batches(), settings, references, shelve):
        yield name, of_unit(chunk, unit) if name in BATCH_TABLES else chunk
