"""Each window has a scratch folder of its own, which goes when the window has expired."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.transforms.timeutil import TimeDomain
from apache_beam.transforms.userstate import TimerSpec, on_timer
from apache_beam.transforms.window import BoundedWindow, GlobalWindows, TimestampedValue
from apache_beam.utils.timestamp import Timestamp

from supergram.plan.job import Job
from supergram.plan.scratch import Scratch
from supergram.plan.scratch_folder import ScratchFolder
from transforms.beam_flow import SeveralCollections
from transforms.remote_files import files_for

_BEFORE_MICROS = 1000


@dataclass(frozen=True)
class WindowScratch(Scratch):
    """Stands for the scratch folders below `root` until a step knows its window."""

    root: str

    def folder_of(self, window: BoundedWindow) -> str:
        return f"{self.root}/{window.end.micros}"

    def of(self, window: BoundedWindow) -> ScratchFolder:
        return ScratchFolder(self.folder_of(window), files_for)


def in_window(argument: Any, window: BoundedWindow) -> Any:
    """An argument of a step, with that window's folder in place of a WindowScratch."""
    if isinstance(argument, Job):
        return replace(argument, scratch=in_window(argument.scratch, window))
    return argument.of(window) if isinstance(argument, WindowScratch) else argument


class Use(NamedTuple):
    """A folder is needed until the watermark passes this time, in microseconds, and for a `last_step`."""

    folder: str
    until: int
    last_step: Callable[[], None] | None = None


class CloseScratch(SeveralCollections):
    """Runs the last steps of each folder one at a time, and removes it when its uses are over.

    It takes several collections. Their elements that are no Use are only waited for.
    """

    def expand(self, uses: Sequence[beam.PCollection]) -> beam.PCollection[None]:
        keyed = [
            collection
            | f"Unwindow {number}" >> beam.WindowInto(GlobalWindows())
            | f"Key {number}" >> beam.FlatMap(_keyed).with_output_types(tuple[str, Any])
            for number, collection in enumerate(uses)
        ]
        return keyed | beam.Flatten() | "Close" >> beam.ParDo(_CloseFn())


def _keyed(use: Any) -> Iterator[Any]:
    if isinstance(use, Use):
        # A late pane's own time is behind the watermark, and would not hold that back.
        yield TimestampedValue((use.folder, use), Timestamp(micros=use.until - _BEFORE_MICROS))


class _CloseFn(beam.DoFn):
    EXPIRY = TimerSpec("expiry", TimeDomain.WATERMARK)
    TIMER = beam.DoFn.TimerParam(EXPIRY)

    def process(self, keyed: tuple[str, Any], timer: Any = TIMER) -> None:
        use = keyed[1]
        if use.last_step:
            use.last_step()
        timer.set(Timestamp(micros=use.until))

    @on_timer(EXPIRY)  # type: ignore[untyped-decorator]
    def remove(self, folder: Any = beam.DoFn.KeyParam) -> None:
        files_for(folder).remove(folder)
