"""Puts documents into windows of event time, and catches those that come too late."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.transforms.trigger import AccumulationMode, AfterCount, AfterWatermark
from apache_beam.transforms.window import FixedWindows, GlobalWindows, SlidingWindows, TimestampedValue
from apache_beam.utils.timestamp import Duration, Timestamp
from apache_beam.utils.windowed_value import PaneInfo, PaneInfoTiming

from supergram.model.errors import UsageError
from supergram.model.folder_names import window_name
from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from transforms.reading import Share

Arrival = str | Document | Rejection | Share

_FOR_EVER = 1000 * 365 * 86_400


class TooLate(NamedTuple):
    document: Arrival
    reason: str


class WindowDocuments(beam.PTransform):
    """Returns the documents in windows of `size` seconds, and a TooLate for each that missed a window.

    With a `period`, a window starts that often. A document that missed only some of its windows is in both.
    """

    def __init__(self, size: float, period: float | None = None, allowed_lateness: float = 0) -> None:
        super().__init__()
        self._size, self._period, self._lateness = size, size if period is None else period, allowed_lateness
        if not 0 < self._period <= size:
            raise UsageError("A window must last a while, and no less than the time between two windows.")
        if allowed_lateness < 0:
            raise UsageError("The allowed lateness cannot be negative.")

    def expand(self, documents: beam.PCollection[Arrival]) -> tuple[beam.PCollection, beam.PCollection]:
        size, period, lateness = self._size, self._period, self._lateness
        slides = period < size
        # Grouping drops expired data unseen, and a DoFn cannot read the watermark. So each document first
        # passes a window that ends at its deadline and never expires: there, a late pane is too late.
        gate = beam.WindowInto(
            FixedWindows(period, offset=size + lateness),
            trigger=AfterWatermark(early=AfterCount(1), late=AfterCount(1)),
            accumulation_mode=AccumulationMode.DISCARDING,
            allowed_lateness=_FOR_EVER,
        )
        judged = (
            documents
            | "ToDeadline" >> beam.Map(self._at_deadline).with_output_types(tuple[int, Any])
            | "Gate" >> gate
            | "Pass" >> beam.GroupByKey()
            | "Judge" >> beam.FlatMap(_judge, slides).with_outputs("too_late", main="admitted")
        )
        windows = beam.WindowInto(
            SlidingWindows(size, period) if slides else FixedWindows(size),
            trigger=AfterWatermark(late=AfterCount(1)),
            accumulation_mode=AccumulationMode.ACCUMULATING,
            allowed_lateness=lateness,
        )
        return (
            judged.admitted | "Window" >> windows,
            judged.too_late | "Unwindow" >> beam.WindowInto(GlobalWindows()),
        )

    def _at_deadline(self, document: Arrival, time: Any = beam.DoFn.TimestampParam) -> Any:
        """Keyed by the start of its first window, and moved into the gate that closes with that window."""
        size, period = Duration.of(self._size).micros, Duration.of(self._period).micros
        start = ((time.micros - size) // period + 1) * period
        deadline = Timestamp(micros=start + size) + self._lateness
        return TimestampedValue((start, (time.micros, document)), max(time, deadline - Duration(micros=1000)))


def _judge(
    group: tuple[int, Iterable[Any]], slides: bool, pane: PaneInfo = beam.DoFn.PaneInfoParam
) -> Iterator[Any]:
    start, arrivals = group
    is_too_late = pane.timing == PaneInfoTiming.LATE
    for micros, document in arrivals:
        if is_too_late:
            reason = f"too late for the window from {window_name(float(Timestamp(micros=start)))}"
            yield beam.pvalue.TaggedOutput("too_late", TooLate(document, reason))
        if slides or not is_too_late:  # Its later windows may still be open.
            yield TimestampedValue(document, Timestamp(micros=micros))
