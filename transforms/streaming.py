"""The plan in each window of a collection.

The pane that is on time goes through the same graph as a batch job. Any other pane would be mixed with it
there, or dropped as late, so one worker runs the plain loop on it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import apache_beam as beam
import pyarrow as pa
from apache_beam.transforms.window import FixedWindows, GlobalWindows

from supergram.files.temporary import temporary_folder
from supergram.model.schemas import SCHEMAS
from supergram.model.settings import Settings
from supergram.plan.arrivals import inputs_of
from supergram.plan.cataloguing import Replacing
from supergram.plan.flow import Flow
from supergram.plan.job import Job
from supergram.plan.loop import Loop, values_of
from supergram.plan.scratch_folder import ScratchFolder
from supergram.plan.whole_plan import Chunks, extract_tables
from supergram.store.references import reference_inputs
from transforms.beam_flow import CATALOG_SHARDS, BeamFlow, SeveralCollections, collection_of
from transforms.panes import GatherPanes, Pane, Panes, SameWindows
from transforms.remote_files import files_for
from transforms.window_scratch import CloseScratch, WindowScratch, in_window

T = TypeVar("T")
U = TypeVar("U")


def is_streamed(documents: beam.PCollection) -> bool:
    return not (documents.is_bounded and isinstance(documents.windowing.windowfn, GlobalWindows))


def window_job(settings: Settings, scratch_root: str) -> Job:
    return Job(
        settings,
        WindowScratch(scratch_root),
        files_for,
        catalog_shards=CATALOG_SHARDS,
        needs_a_reference=False,
    )


class ExtractWindows(SeveralCollections):
    """What ExtractTerms does with a windowed collection. Each pane gives the whole of every table."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def expand(self, documents: beam.PCollection) -> dict[str, beam.PCollection]:
        panes, names = Panes(**(documents | GatherPanes(self._job))), (*SCHEMAS, "settings")
        on_time = panes.on_time | ExtractOnTime(self._job)
        on_time["settings"] = panes.on_time | "Settings" >> beam.Map(lambda _, own: own, self._job.settings)
        others = panes.others | "ExtractOthers" >> beam.FlatMap(_tagged, self._job).with_outputs(*names)
        tables = {
            name: [*filter(None, [on_time.get(name)]), others[name]]
            | f"All {name}" >> beam.Flatten()
            | f"Window {name}" >> _windows_like(documents.windowing)
            for name in names
        }
        (panes.uses, *tables.values()) | CloseScratch()
        return tables


class ExtractOnTime(SeveralCollections):
    """From the panes that are on time to the chunks of each table."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def expand(self, panes: beam.PCollection) -> dict[str, beam.PCollection]:
        tables = _tables_of(_WindowFlow(panes, panes), self._job)
        return {name: collection_of(flow) for name, flow in tables.items()}


def extract_pane(pane: Pane, job: Job) -> Iterator[tuple[str, pa.Table]]:
    """In this thread. Batches, segments and chunks wait on the worker's disk."""
    with temporary_folder() as folder:
        scratch = ScratchFolder(folder)
        tables = _tables_of(Loop([pane], scratch), replace(job, scratch=scratch, catalog_shards=1))
        yield from ((name, chunk) for name, flow in tables.items() for chunk in values_of(flow))


def _tables_of(panes: Flow[Pane], job: Job) -> Chunks:
    inputs = panes.map("List batches", _inputs, job.settings).spread("Spread batches")
    return extract_tables(inputs, job, reference_inputs(job.settings, files_for), Replacing(is_update=True))


def _inputs(pane: Pane, settings: Settings) -> Iterable[Any]:
    return inputs_of(pane.arrivals, settings.batch_size)


def _tagged(pane: Any, job: Job) -> Iterator[Any]:
    yield from (beam.pvalue.TaggedOutput(name, chunk) for name, chunk in extract_pane(pane, job))
    yield beam.pvalue.TaggedOutput("settings", job.settings)


def _windows_like(windowing: Any) -> beam.WindowInto:
    """Only fixed windows can be assigned again without moving an element."""
    windows = windowing.windowfn
    return beam.WindowInto(
        windows if isinstance(windows, FixedWindows) else SameWindows(windows),
        windowing.triggerfn,
        windowing.accumulation_mode,
        allowed_lateness=windowing.allowed_lateness,
    )


class _WindowFlow(BeamFlow[T]):
    """Its steps use the scratch folder of their window. `panes` has one element in each."""

    def __init__(self, values: beam.PCollection, panes: beam.PCollection) -> None:
        super().__init__(values)
        self._panes = panes

    def whole(self) -> Sequence[T]:
        # Beam's BundleBasedDirectRunner would put every output of a split into the side input.
        alone = self.map(f"Only {self.values.tag}", lambda value: [value]) if self.values.tag else self
        return BeamFlow.whole(alone)

    def beside(self, name: str, values: Sequence[U]) -> "BeamFlow[U]":
        each = self._next(self._panes).map(name, lambda _, own: own, values)
        return each.spread(f"Spread {name}")

    def _next(self, values: beam.PCollection) -> "BeamFlow[Any]":
        return _WindowFlow(values, self._panes)

    def _do(self, step: Callable[..., Iterable[Any]]) -> beam.DoFn:
        return _InWindowFn(step)


class _InWindowFn(beam.DoFn):
    def __init__(self, step: Callable[..., Iterable[Any]]) -> None:
        super().__init__()
        self._step = step

    def process(self, value: Any, window: Any = beam.DoFn.WindowParam, *more: Any) -> Iterable[Any]:
        return self._step(value, *(in_window(argument, window) for argument in more))
