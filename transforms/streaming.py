"""The extraction of a windowed collection: one worker runs the library on each pane."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.transforms.trigger import AccumulationMode, AfterWatermark, DefaultTrigger
from apache_beam.transforms.window import GlobalWindows

from supergram.files.temporary import temporary_folder
from supergram.model.errors import UsageError
from supergram.model.schemas import SCHEMAS
from supergram.model.settings import Settings
from supergram.plan.job import Job
from supergram.plan.loop import Loop, values_of
from supergram.plan.scratch_folder import ScratchFolder
from supergram.plan.whole_plan import extract_tables
from supergram.reading.document import Document
from supergram.reading.file_groups import FileGroup
from supergram.store.references import reference_inputs
from transforms.remote_files import files_for
from transforms.windowing import Arrival

Pane = list[tuple[int, Arrival]]  # All that a window has had so far, each with its event time.


def is_streamed(documents: beam.PCollection) -> bool:
    return not (documents.is_bounded and isinstance(documents.windowing.windowfn, GlobalWindows))


class GatherPanes(beam.PTransform):
    """One Pane each time that a window fires."""

    def expand(self, documents: beam.PCollection[Arrival]) -> beam.PCollection:
        windowing = documents.windowing
        if isinstance(windowing.windowfn, GlobalWindows):
            raise UsageError("The global window of a stream never ends. Apply WindowDocuments first.")
        trigger = windowing.triggerfn
        fires_once = (isinstance(trigger, DefaultTrigger) and not windowing.allowed_lateness.micros) or (
            isinstance(trigger, AfterWatermark) and not (trigger.early or trigger.late)
        )
        if not fires_once and windowing.accumulation_mode != AccumulationMode.ACCUMULATING:
            raise UsageError(
                "A discarding trigger would give the terms of part of a window. "
                "Use AccumulationMode.ACCUMULATING, as WindowDocuments does."
            )
        return (
            documents
            | "ByWindow"
            >> beam.Map(_keyed, windowing.windowfn.is_merging()).with_output_types(tuple[int, Any])
            | "Group" >> beam.GroupByKey()
            | "Panes" >> beam.FlatMap(_unless_empty)
        )


class ExtractWindows(beam.PTransform):
    """What ExtractTerms does with a windowed collection. Each pane gives the whole of every table."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings

    def expand(self, documents: beam.PCollection[Arrival]) -> dict[str, beam.PCollection]:
        extract = beam.FlatMap(_tagged, self._settings).with_outputs(*SCHEMAS, "settings")
        outputs = documents | GatherPanes() | "Extract" >> extract
        return {name: outputs[name] for name in (*SCHEMAS, "settings")}


def extract_pane(pane: Pane, settings: Settings) -> Iterator[tuple[str, pa.Table]]:
    with temporary_folder() as folder:
        job = Job(settings, ScratchFolder(folder, files_for), files_for)
        for name, chunks in extract_tables(
            Loop(_latest(pane)), job, reference_inputs(settings, files_for)
        ).items():
            yield from ((name, chunk) for chunk in values_of(chunks))


def _latest(pane: Pane) -> Iterator[Arrival]:
    """As in an update, a document replaces an earlier one with the same source and id."""
    times = {_identity(item): time for time, item in sorted(pane, key=lambda pair: pair[0])}
    return (item for time, item in pane if (key := _identity(item)) is None or time == times[key])


def _identity(item: Arrival) -> Hashable:
    if isinstance(item, FileGroup):
        return tuple((source.path, source.span) for source in item.sources)
    return (item.source, item.id) if isinstance(item, Document) and item.id is not None else None


def _keyed(
    item: Arrival, merges: bool, time: Any = beam.DoFn.TimestampParam, window: Any = beam.DoFn.WindowParam
) -> tuple[int, Any]:
    """Windows spread over workers, unless they must meet in order to merge."""
    return 0 if merges else window.end.micros, (time.micros, item)


def _unless_empty(group: tuple[int, Iterable[Any]]) -> Iterator[Any]:
    if pane := list(group[1]):
        yield pane


def _tagged(pane: Any, settings: Settings) -> Iterator[Any]:
    yield from (beam.pvalue.TaggedOutput(name, chunk) for name, chunk in extract_pane(pane, settings))
    yield beam.pvalue.TaggedOutput("settings", settings)
