"""The batch job: from files to a committed result."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import apache_beam as beam
import pyarrow as pa
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import StandardOptions

from supergram.errors import SupergramError
from supergram.reading.document import Rejection, well_formed
from supergram.reading.references import IN_MEMORY, Reference
from supergram.reading.sources import Source, find_sources
from supergram.results.folder import ResultFolder
from supergram.results.generation import Generation, Receipt
from supergram.results.layout import TOKENS
from supergram.results.manifest import read_manifest
from supergram.results.store import KnownFile, files_table, read_store_table
from supergram.settings import Settings
from transforms import ExtractTerms
from transforms.batching import StoredBatch
from transforms.cataloguing import Pruning
from transforms.extract_terms import Plan
from transforms.files import files_for
from transforms.reading import ListFiles
from transforms.scratch import Scratch
from transforms.writing import WriteGeneration, result_folder

_BYTES_PER_CATALOG_SHARD = 100_000_000


def run_batch_job(
    pipeline: beam.Pipeline, inputs: Sequence[str], out: str, settings: Settings, *, force: bool = False
) -> None:
    FileSystems.set_options(pipeline.options)
    if not (sources := find_sources(inputs, files_for)):
        raise SupergramError(f"No readable document. There are no files in {', '.join(inputs)}.")
    with (folder := result_folder(out)).writing() as generation:
        if not force:
            _refuse_to_lose_texts(folder, sources)
        registry = generation.write("files", files_table(map(KnownFile.of, sources)))
        fill_generation(pipeline, generation, settings, sources, written=[registry])


def _refuse_to_lose_texts(folder: ResultFolder, sources: Sequence[Source]) -> None:
    """Updates build an archive, which may hold the only copy of a text."""
    try:
        manifest = read_manifest(folder.path, folder.files)
        stored = read_store_table(folder.path, manifest, "files", folder.files) if manifest["run"] else None
    except (SupergramError, OSError, KeyError, pa.ArrowInvalid):  # There is none, or it is damaged.
        return
    paths = {*(stored["path"].to_pylist() if stored else ())} - {well_formed(one.path) for one in sources}
    if gone := sorted(path for path in paths if not files_for(path).exists(path)):
        raise SupergramError(
            f"{folder.path}: it has been updated, and holds the texts of files that no longer exist, such as "
            f"{gone[0]}. Use `update` to keep them, or --force to start afresh."
        )


def fill_generation(
    pipeline: beam.Pipeline,
    generation: Generation,
    settings: Settings,
    sources: Sequence[Source],
    *,
    others: Sequence[StoredBatch | Rejection] = (),
    written: Sequence[Receipt] = (),
    pruning: Pruning | None = None,
    keep_segments: bool = True,
) -> None:
    """Extract from the files and the other inputs, and seal the generation with what was `written` to it."""
    # Beside the generations by default: every worker reaches it, and after a kill the next run clears it.
    scratch = Scratch.of(pipeline, f"{generation.path}-scratch")
    store = Scratch(f"{generation.path}/{TOKENS}") if keep_segments else None
    size = sum(source.size for source in sources) + len(others) * settings.batch_size // 4
    plan = Plan(scratch, store, 1 + size // _BYTES_PER_CATALOG_SHARD, pruning)
    try:
        inputs = pipeline | ListFiles(sources, settings.fields, others)
        inputs | ExtractTerms(settings, plan=plan) | WriteGeneration(generation, written)
        run_to_the_end(pipeline)
    finally:
        scratch.remove()


def build_batch_job(pipeline: beam.Pipeline, inputs: Sequence[str], out: str, settings: Settings) -> None:
    """For --dry_run. Nothing is listed, read or written, so each input stands for one file."""
    sources = [Source(path, path.rpartition("/")[2], 0) for path in inputs]
    settings = replace(settings, reference=tuple(Reference(IN_MEMORY, ("",)) for _ in settings.reference))
    generation = Generation(out.rstrip("/"), files_for(out))
    shares = pipeline | ListFiles(sources, settings.fields)
    (
        shares
        | ExtractTerms(settings, plan=Plan(Scratch(f"{generation.path}-scratch")))
        | WriteGeneration(generation)
    )
    run_to_the_end(pipeline)


def run_to_the_end(pipeline: beam.Pipeline) -> None:
    """Beam wraps what a step raises. A cause that the user can act on, such as a full disk, is unwrapped."""
    try:
        result = pipeline.run()
        try:
            result.wait_until_finish()
        except KeyboardInterrupt:
            # Only this command can commit a batch job, so on a cluster it would run on for nothing.
            if not pipeline.options.view_as(StandardOptions).streaming:
                with suppress(Exception):  # It may have ended, or the runner may not offer this.
                    result.cancel()
            raise
    except Exception as error:
        causes: list[BaseException] = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
        if plain := [cause for cause in causes if isinstance(cause, OSError | MemoryError | SupergramError)]:
            raise plain[-1] from None
        raise
