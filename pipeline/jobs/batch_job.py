"""The batch job: from files to a committed result."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import StandardOptions

from pipeline.runners.job_server import cancelling_if_stalled, explained
from supergram.model.errors import SupergramError
from supergram.model.folder_names import TOKENS
from supergram.model.rejection import Rejection
from supergram.model.settings import IN_MEMORY, Reference, Settings
from supergram.plan.batching import Batch
from supergram.plan.cataloguing import Replacing
from supergram.plan.job import Job
from supergram.plan.scratch_folder import ScratchFolder, SummedFile
from supergram.reading.reader import READER_VERSION
from supergram.reading.sources import Source, find_sources
from supergram.store.generation import Generation, Receipt
from supergram.store.guard import Consent
from supergram.store.known_files import KnownFile, files_table, known_files
from supergram.store.manifest import Manifest, read_manifest
from supergram.store.moves import find_moves
from supergram.store.tables import open_result
from transforms.beam_flow import CATALOG_SHARDS
from transforms.beam_internals import shares_the_gil
from transforms.extract_terms import RunPlan
from transforms.reading import ListFiles
from transforms.remote_files import files_for
from transforms.scratch_location import scratch_for
from transforms.writing import WriteGeneration, result_folder

_BYTES_PER_CATALOG_SHARD = 100_000_000


def run_batch_job(
    pipeline: beam.Pipeline, inputs: Sequence[str], out: str, settings: Settings, *, force: bool = False
) -> None:
    FileSystems.set_options(pipeline.options)
    if not (sources := find_sources(inputs, files_for)):
        raise SupergramError(f"No readable document. There are no files in {', '.join(inputs)}.")
    folder, consent = result_folder(out), Consent(force)
    with folder.writing(consent) as generation:
        if not force and (last := folder.manifest()):
            old = open_result(folder.path, last, folder.files)
            consent.moves = find_moves(old, known_files(old), sources, files_for)
        known = list(map(KnownFile.of, sources))
        fill_generation(pipeline, generation, settings, sources, known, replacing=Replacing(force))


def fill_generation(
    pipeline: beam.Pipeline,
    generation: Generation,
    settings: Settings,
    sources: Sequence[Source],
    known: Sequence[KnownFile],
    *,
    others: Sequence[Batch | Rejection] = (),
    written: Sequence[Receipt] = (),
    replacing: Replacing | None = None,
    keep_segments: bool = True,
    totals: tuple[tuple[str, SummedFile], ...] = (),
) -> Manifest:
    """Extract from the files and the other inputs, and seal the generation with what was `written` to it."""
    scratch = scratch_for(pipeline, generation)
    kept = ScratchFolder(f"{generation.path}/{TOKENS}", files_for) if keep_segments else None
    size = sum(source.size for source in sources) + len(others) * settings.batch_size // 4
    job = Job(
        settings,
        scratch,
        files_for,
        kept,
        1 + size // _BYTES_PER_CATALOG_SHARD,
        shares_the_gil(pipeline),
        totals,
    )
    try:
        inputs = pipeline | ListFiles(sources, settings.fields, others)
        inputs | RunPlan(job, replacing) | WriteGeneration(generation, written)
        run_to_the_end(pipeline)
    finally:
        scratch.remove()
    manifest = read_manifest(generation.path, generation.files)
    rejected = open_result(generation.out, manifest, generation.files).rejected
    generation.add(manifest, "files", files_table(known, rejected))
    return generation.write_manifest(manifest | {"reader_version": READER_VERSION})


def build_batch_job(pipeline: beam.Pipeline, inputs: Sequence[str], out: str, settings: Settings) -> None:
    """For --dry_run. Nothing is listed, read or written, so each input stands for one file."""
    sources = [Source(path, path.rpartition("/")[2], 0) for path in inputs]
    settings = replace(settings, reference=tuple(Reference(IN_MEMORY, ("",)) for _ in settings.reference))
    generation = Generation(out.rstrip("/"), files_for(out))
    scratch = ScratchFolder(f"{generation.path}-scratch", files_for)
    job = Job(settings, scratch, files_for, catalog_shards=CATALOG_SHARDS)
    pipeline | ListFiles(sources, settings.fields) | RunPlan(job) | WriteGeneration(generation)
    run_to_the_end(pipeline)


def run_to_the_end(pipeline: beam.Pipeline) -> None:
    """Beam wraps what a step raises. A cause that the user can act on, such as a full disk, is unwrapped."""
    try:
        result = pipeline.run()
        is_stream = pipeline.options.view_as(StandardOptions).streaming
        try:
            with nullcontext() if is_stream else cancelling_if_stalled(result):
                result.wait_until_finish()
        except KeyboardInterrupt:
            # Only this command can commit a batch job, so on a cluster it would run on for nothing.
            if not is_stream:
                with suppress(Exception):  # It may have ended, or the runner may not offer this.
                    result.cancel()
            raise
    except Exception as error:
        if known := explained(error):
            raise known from None
        causes: list[BaseException] = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
        if plain := [cause for cause in causes if isinstance(cause, OSError | MemoryError | SupergramError)]:
            raise plain[-1] from None
        raise
