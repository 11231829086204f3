"""Puts documents into windows of event time, and catches those that come too late."""

import secrets
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.coders import PickleCoder
from apache_beam.transforms.timeutil import TimeDomain
from apache_beam.transforms.trigger import AccumulationMode, AfterCount, AfterWatermark, Repeatedly
from apache_beam.transforms.userstate import ReadModifyWriteStateSpec, TimerSpec, on_timer
from apache_beam.transforms.window import (
    FixedWindows,
    GlobalWindows,
    SlidingWindows,
    TimestampCombiner,
    TimestampedValue,
)
from apache_beam.utils.timestamp import Duration, Timestamp

from supergram.model.errors import UsageError
from supergram.model.folder_names import window_name
from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from supergram.reading.file_groups import FileGroup
from transforms.beam_flow import SeveralCollections

Arrival = str | Document | Rejection | FileGroup

_LONGEST_LATENESS = 100 * 365 * 86_400  # Past 292 years Prism's count of nanoseconds overflows.
_GATES = 16
_TOO_LATE = "too late for the window from "


class TooLate(NamedTuple):
    document: Arrival
    reason: str

    @property
    def window(self) -> str:
        """The name of the first window that it missed."""
        return self.reason.removeprefix(_TOO_LATE)


class WindowDocuments(SeveralCollections):
    """Returns the documents in windows of `size` seconds, and a TooLate for each that missed a window.

    With a `period`, a window starts that often. A document that missed only some of its windows is in both.
    For a source that is `never_late`, such as WatchFiles, no document is checked, and a window fires once.
    """

    def __init__(
        self,
        size: float,
        period: float | None = None,
        allowed_lateness: float = 0,
        *,
        never_late: bool = False,
    ) -> None:
        super().__init__()
        self._size, self._period = size, size if period is None else period
        if not 0 < self._period <= size:
            raise UsageError("A window must last a while, and no less than the time between two windows.")
        if not 0 <= allowed_lateness <= _LONGEST_LATENESS:
            raise UsageError("The allowed lateness cannot be negative, or over 100 years.")
        self._lateness, self._never_late = 0 if never_late else allowed_lateness, never_late

    def expand(self, documents: beam.PCollection[Arrival]) -> tuple[beam.PCollection, beam.PCollection]:
        size, period, lateness = self._size, self._period, self._lateness
        windows = SlidingWindows(size, period) if period < size else FixedWindows(size)
        if self._never_late:
            none = documents | "NoneLate" >> beam.FlatMap(lambda _: ()).with_output_types(TooLate)
            return documents | "Window" >> beam.WindowInto(windows), none
        admitted, too_late = documents | _CatchLate(size, period, lateness)
        refiring = beam.WindowInto(
            windows,
            trigger=AfterWatermark(late=AfterCount(1)),
            accumulation_mode=AccumulationMode.ACCUMULATING,
            allowed_lateness=lateness,
        )
        return admitted | "Window" >> refiring, too_late


class _Claim(NamedTuple):
    """Of a document to its first window, which has this `start`. Times are in microseconds."""

    start: int
    deadline: int
    time: int
    document: Arrival | None  # None for the token that has passed the gate.


class _CatchLate(SeveralCollections):
    """Grouping drops expired data unseen, and a DoFn cannot read the watermark.

    So each document waits while a token of it tries a gate: a grouping that expires with the document's
    first window. If the token comes through, the document goes on. If not, it is too late.
    """

    def __init__(self, size: float, period: float, lateness: float) -> None:
        super().__init__("CatchLate")
        self._size, self._period, self._lateness = size, period, lateness

    def expand(self, documents: beam.PCollection[Arrival]) -> tuple[beam.PCollection, beam.PCollection]:
        gate = beam.WindowInto(
            FixedWindows(self._period, offset=self._size),
            trigger=Repeatedly(AfterCount(1)),
            accumulation_mode=AccumulationMode.DISCARDING,
            timestamp_combiner=TimestampCombiner.OUTPUT_AT_EARLIEST,  # What is on time must stay so.
            allowed_lateness=self._lateness,
        )
        unwindow = beam.WindowInto(GlobalWindows())
        claims = documents | "Unwindow" >> unwindow | "Claim" >> beam.Map(self._claim)
        passed = (
            claims
            | "Token" >> beam.Map(_token)
            | "Gate" >> gate
            | "Pass" >> beam.GroupByKey()
            | "Passed" >> beam.FlatMap(_passed)
            | "Return" >> beam.WindowInto(GlobalWindows())
        )
        judge = beam.ParDo(_JudgeFn(slides=self._period < self._size)).with_outputs(
            "too_late", main="admitted"
        )
        judged = (
            (claims, passed)
            | "Meet" >> beam.Flatten().with_output_types(tuple[bytes, Any])
            | "Judge" >> judge
        )
        judged.too_late.element_type = TooLate
        return judged.admitted, judged.too_late

    def _claim(self, document: Arrival, time: Any = beam.DoFn.TimestampParam) -> tuple[bytes, Any]:
        size, period, lateness = (
            Duration.of(span).micros for span in (self._size, self._period, self._lateness)
        )
        start = ((time.micros - size) // period + 1) * period
        return secrets.token_bytes(12), _Claim(start, start + size + lateness, time.micros, document)


def _token(keyed: tuple[bytes, Any]) -> tuple[int, Any]:
    token, claim = keyed
    return token[0] % _GATES, (token, claim._replace(document=None))


def _passed(group: tuple[int, Iterable[Any]]) -> Iterator[tuple[bytes, Any]]:
    yield from group[1]


class _JudgeFn(beam.DoFn):
    """Meets a document and its token, in either order. Nothing is kept past the deadline."""

    WAITING = beam.DoFn.StateParam(ReadModifyWriteStateSpec("waiting", PickleCoder()))
    DEADLINE = TimerSpec("deadline", TimeDomain.WATERMARK)
    TIMER = beam.DoFn.TimerParam(DEADLINE)

    def __init__(self, slides: bool) -> None:
        self._slides = slides

    def process(
        self,
        keyed: tuple[bytes, Any],
        waiting: Any = WAITING,
        deadline: Any = TIMER,
    ) -> Iterator[Any]:
        claim = keyed[1]
        if other := waiting.read():
            waiting.clear()
            document = other.document if claim.document is None else claim.document
            yield TimestampedValue(document, Timestamp(micros=claim.time))
        else:
            waiting.write(claim)
            deadline.set(Timestamp(micros=claim.deadline))

    @on_timer(DEADLINE)  # type: ignore[untyped-decorator]
    def expire(self, waiting: Any = WAITING) -> Iterator[Any]:
        claim = waiting.read()
        waiting.clear()
        if claim and claim.document is not None:
            reason = _TOO_LATE + window_name(claim.start / 1e6)
            yield beam.pvalue.TaggedOutput("too_late", TooLate(claim.document, reason))
            if self._slides:  # Its later windows may still be open.
                yield TimestampedValue(claim.document, Timestamp(micros=claim.time))
