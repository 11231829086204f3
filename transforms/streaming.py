"""The extraction of a windowed collection: one worker runs the library on each pane."""

import secrets
from collections.abc import Hashable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.transforms.trigger import AccumulationMode, AfterWatermark, DefaultTrigger
from apache_beam.transforms.window import GlobalWindows

from supergram.files.temporary import temporary_folder
from supergram.model.errors import UsageError
from supergram.model.rejection import Rejection
from supergram.model.schemas import SCHEMAS, rejected_table
from supergram.model.settings import Settings
from supergram.plan.lists import Held, NamedChunk, Shelve
from supergram.reading.document import Document
from supergram.termbase.extraction import batches_of, read_references
from transforms.batching import parts_in
from transforms.reading import Share
from transforms.remote_files import files_for
from transforms.scratch import Scratch
from transforms.tokenizing import StoredSegment
from transforms.units import extract_units
from transforms.windowing import Arrival

_HELD_BYTES = 64_000_000  # Of text. The segments of a larger window wait on the worker's disk.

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


def extract_pane(pane: Pane, settings: Settings) -> Iterator[NamedChunk]:
    rejections: list[Rejection] = []
    batches = batches_of(parts_in(_latest(pane)), settings, rejections)
    references = list(read_references(settings, rejections, files_for))
    if rejections:
        yield "rejected", rejected_table(rejections)
    units = ((secrets.randbits(63), batch) for batch in batches)
    with ExitStack() as stack:
        shelve: Shelve = Held
        if sum(batch.nbytes for batch in batches) > _HELD_BYTES:
            folder = stack.enter_context(temporary_folder())
            shelve = partial(StoredSegment.of, scratch=Scratch(folder))
        yield from extract_units(units, settings, references, shelve)


def _latest(pane: Pane) -> Iterator[Arrival]:
    """As in an update, a document replaces an earlier one with the same source and id."""
    times = {_identity(item): time for time, item in sorted(pane, key=lambda pair: pair[0])}
    return (item for time, item in pane if (key := _identity(item)) is None or time == times[key])


def _identity(item: Arrival) -> Hashable:
    if isinstance(item, Share):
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
