"""The whole extraction as one transform."""

from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.metrics import Metrics

from supergram.model.arguments import wrong_type
from supergram.model.schemas import SCHEMAS
from supergram.model.settings import Settings
from supergram.plan.batching import Input
from supergram.plan.cataloguing import Replacing
from supergram.plan.job import Job
from supergram.plan.options import settings_from
from supergram.plan.scratch_folder import LocalScratchFolder, ScratchFolder
from supergram.plan.whole_plan import extract_tables
from supergram.store.generation import Kept
from supergram.store.manifest import totals_of
from supergram.store.references import reference_inputs
from transforms.beam_flow import CATALOG_SHARDS, BeamFlow, SeveralCollections, collection_of
from transforms.beam_internals import shares_the_gil
from transforms.remote_files import files_for
from transforms.scratch_location import scratch_for
from transforms.streaming import ExtractWindows, is_streamed, window_job

Collections = dict[str, beam.PCollection]


class ExtractTerms(SeveralCollections):
    """From strings or Documents to a dict of tables, each a PCollection of `pyarrow.Table` chunks.

    It takes the options of `supergram.extract`. Between passes, work waits in a folder under
    `--temp_location`, which every worker must reach.
    """

    def __init__(self, settings: Settings | None = None, **options: Any) -> None:
        super().__init__()
        if not isinstance(settings, Settings | None):
            raise wrong_type("settings", "options by name", settings)
        self._settings = settings or settings_from(**options)

    def expand(self, documents: beam.PCollection[Input]) -> Collections:
        scratch, settings = scratch_for(documents.pipeline), self._settings
        if is_streamed(documents):
            tables: Collections = documents | ExtractWindows(window_job(settings, scratch.folder))
        else:
            shards = 1 if isinstance(scratch, LocalScratchFolder) else CATALOG_SHARDS
            job = Job(settings, scratch, files_for, None, shards, shares_the_gil(documents.pipeline))
            tables = documents | RunPlan(job)
            tables | _RemoveWhenDone(scratch)
        for name, chunks in tables.items():
            chunks.element_type = pa.Table if name in SCHEMAS else Settings
        return tables


class RunPlan(SeveralCollections):
    """The chunks of each table, and the `settings`. Whoever made the job's scratch removes it."""

    def __init__(self, job: Job, replacing: Replacing | None = None) -> None:
        super().__init__()
        self._job, self._replacing = job, replacing

    def expand(self, inputs: beam.PCollection[Input]) -> Collections:
        settings = self._job.settings
        flows = extract_tables(
            BeamFlow(inputs), self._job, reference_inputs(settings, files_for), self._replacing
        )
        tables = {name: collection_of(flow) for name, flow in flows.items()}
        for name in ("documents", "rejected"):
            tables[name] | f"Count {name}" >> beam.Map(_count, name)
        return tables | {"settings": inputs.pipeline | "Settings" >> beam.Create([settings])}


def _count(chunk: Any, name: str) -> None:
    """The metrics `documents`, `words` and `rejected`."""
    for total, amount in (chunk.totals if isinstance(chunk, Kept) else totals_of(name, chunk)).items():
        Metrics.counter("supergram", total).inc(amount)


class _RemoveWhenDone(SeveralCollections):
    def __init__(self, scratch: ScratchFolder) -> None:
        super().__init__("RemoveScratch")
        self._scratch = scratch

    def expand(self, tables: Collections) -> beam.PCollection[None]:
        # Empty side inputs: they hold nothing, and are ready only when the tables are complete.
        done = [
            beam.pvalue.AsIter(chunks | f"Await {name}" >> beam.FlatMap(lambda _: ()))
            for name, chunks in tables.items()
        ]
        start = tables["terms"].pipeline | beam.Create([self._scratch])
        return start | beam.Map(lambda scratch, *_: scratch.remove(), *done)
