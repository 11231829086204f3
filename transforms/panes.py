"""From windowed documents to panes. A pane is all that a window has had when it fires."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.transforms.trigger import AccumulationMode, AfterWatermark, DefaultTrigger
from apache_beam.transforms.window import BoundedWindow, GlobalWindows, NonMergingWindowFn, WindowFn
from apache_beam.utils.windowed_value import PaneInfoTiming

from supergram.model.errors import UsageError
from supergram.model.rejection import Rejection
from supergram.plan.arrivals import Packed, pack_arrivals
from supergram.plan.batching import size_of_input
from supergram.plan.job import Job
from transforms.beam_flow import SeveralCollections
from transforms.window_scratch import Use, WindowScratch, in_window

_KEYED = tuple[int, Any]
_GRACE_MICROS = 1000  # Some runners still take a document when the watermark is just at its deadline.


@dataclass(frozen=True)
class Pane:
    """It holds no text: that is in the files of its `arrivals`. `use` is that of its window's scratch."""

    window: BoundedWindow
    arrivals: list[Packed | Rejection]
    use: Use

    def __len__(self) -> int:
        return sum(arrival.rows if isinstance(arrival, Packed) else 1 for arrival in self.arrivals)


class Panes(NamedTuple):
    """A window has at most one pane `on_time`. Steps after that may group as if it were all there is."""

    on_time: beam.PCollection
    others: beam.PCollection
    uses: beam.PCollection


class SameWindows(NonMergingWindowFn):
    """Leaves each element in its window, for a WindowInto that changes only when windows fire."""

    def __init__(self, windows: WindowFn) -> None:
        self._windows = windows

    def assign(self, context: Any) -> list[BoundedWindow]:
        """A step that gives an element a new time names no window."""
        return list(self._windows.assign(context)) if context.window is None else [context.window]

    def get_window_coder(self) -> Any:
        return self._windows.get_window_coder()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SameWindows) and self._windows == other._windows

    def __hash__(self) -> int:
        return hash(SameWindows)


class GatherPanes(SeveralCollections):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def expand(self, documents: beam.PCollection) -> dict[str, beam.PCollection]:
        windowing, job, size = documents.windowing, self._job, self._job.settings.batch_size
        fires_once, stay = _fires_once(windowing), windowing.allowed_lateness.micros + _GRACE_MICROS
        timed = documents | "Time" >> beam.Map(_timed)
        if windowing.windowfn.is_merging():  # Until it fires, a document's window and folder are not known.
            grouped = timed | beam.WithKeys(0).with_output_types(_KEYED) | "Group" >> beam.GroupByKey()
            packed = grouped = grouped | "Pack" >> beam.Map(_pack_group, job)
        else:
            gather = beam.BatchElements(size, size, element_size_fn=lambda one: size_of_input(one[1], size))
            packed = timed | "Gather" >> gather | "Pack" >> beam.FlatMap(_pack, job).with_output_types(_KEYED)
            grouped = packed | "Group" >> beam.GroupByKey()
        split = beam.FlatMap(_pane, job.scratch, stay, fires_once).with_outputs("on_time", "others")
        panes = grouped | "Panes" >> split
        # Not taken from the panes, since what comes for an expired window is in none.
        uses = packed | "Uses" >> beam.Map(_use, job.scratch, stay)
        same = SameWindows(windowing.windowfn)
        on_time = panes.on_time | "FireOnce" >> beam.WindowInto(same)
        return Panes(on_time, panes.others | "Others" >> beam.WindowInto(same), uses)._asdict()


def _fires_once(windowing: Any) -> bool:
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
    return fires_once


def _timed(document: Any, time: Any = beam.DoFn.TimestampParam) -> Any:
    return time.micros, document


def _pack(timed: Any, job: Job, window: Any = beam.DoFn.WindowParam) -> Iterator[Any]:
    return ((window.end.micros, arrival) for arrival in pack_arrivals(timed, in_window(job, window)))


def _pack_group(group: Any, job: Job, window: Any = beam.DoFn.WindowParam) -> Any:
    return group[0], list(pack_arrivals(group[1], in_window(job, window)))


def _use(_packed: Any, scratch: WindowScratch, stay: int, window: Any = beam.DoFn.WindowParam) -> Any:
    return Use(scratch.folder_of(window), window.end.micros + stay)


def _pane(
    group: Any,
    scratch: WindowScratch,
    stay: int,
    fires_once: bool,
    window: Any = beam.DoFn.WindowParam,
    firing: Any = beam.DoFn.PaneInfoParam,
) -> Iterator[Any]:
    if not (arrivals := list(group[1])):
        return
    is_on_time = firing.timing == PaneInfoTiming.ON_TIME or (
        fires_once and firing.timing == PaneInfoTiming.UNKNOWN
    )
    pane = Pane(window, arrivals, _use(None, scratch, stay, window))
    yield beam.pvalue.TaggedOutput("on_time" if is_on_time else "others", pane)
