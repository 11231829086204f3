"""From tables to a result folder of Parquet."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam

from supergram.files.systems import is_remote
from supergram.model.schemas import SCHEMAS, STORE_SCHEMAS
from supergram.model.settings import Settings
from supergram.store.folder import ResultFolder
from supergram.store.generation import Generation, Kept, Receipt
from supergram.store.guard import Consent
from transforms.beam_flow import SeveralCollections
from transforms.remote_files import files_for


class WriteTables(SeveralCollections):
    """Writes what ExtractTerms returns, and commits it as the result that `supergram.load(out)` gives.

    Without `force`, it fails rather than replace the only copy of a text.
    """

    def __init__(self, out: str, *, force: bool = False) -> None:
        super().__init__()
        self._folder, self._consent = result_folder(str(out)), Consent(force)

    def expand(self, tables: dict[str, beam.PCollection]) -> beam.PCollection[None]:
        self._folder.claim()
        generation = Generation(self._folder.path, self._folder.files)
        generation.begin()
        return (
            tables | WriteGeneration(generation) | "Commit" >> beam.Map(_commit, self._folder, self._consent)
        )


class WriteGeneration(SeveralCollections):
    """Writes and seals a generation, and emits it. No reader sees it until it is committed."""

    def __init__(self, generation: Generation, written: Sequence[Receipt] = ()) -> None:
        super().__init__()
        self._generation, self._written = generation, list(written)

    def expand(self, tables: dict[str, beam.PCollection]) -> beam.PCollection[Generation]:
        receipts = [
            beam.pvalue.AsIter(tables[name] | f"Write {name}" >> beam.FlatMap(_write, name, self._generation))
            for name in SCHEMAS | STORE_SCHEMAS
            if name in tables
        ]
        return tables["settings"] | "Seal" >> beam.Map(_seal, self._generation, self._written, *receipts)


def result_folder(out: str) -> ResultFolder:
    return ResultFolder(out.rstrip("/") if is_remote(out) else os.path.abspath(out), files_for)


def _write(chunk: Any, name: str, generation: Generation) -> Iterator[Receipt]:
    if isinstance(chunk, Kept) or len(chunk):
        receipt = generation.write(name, chunk)
        generation.require_wanted()
        yield receipt


def _seal(settings: Settings, generation: Generation, *receipts: Iterable[Receipt]) -> Generation:
    generation.seal((receipt for table in receipts for receipt in table), settings)
    return generation


def _commit(generation: Generation, folder: ResultFolder, consent: Consent) -> None:
    with folder.locked(), folder.discarding_on_failure(generation):
        folder.commit(generation, consent)
