"""`watch` on one machine: a bounded update for each window, since no local runner reads an endless source."""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import apache_beam as beam

from pipeline.jobs.batch_job import fill_generation
from pipeline.jobs.update_job import Request, run_update_job
from supergram.files.systems import LocalFiles
from supergram.model.errors import SupergramError
from supergram.model.folder_names import GENERATIONS, window_name
from supergram.model.rejection import Rejection
from supergram.model.settings import Settings
from supergram.plan.options import described_settings
from supergram.reading.settling import Settling
from supergram.reading.sources import Source, find_sources
from supergram.store.difference import Difference
from supergram.store.folder import ResultFolder
from supergram.store.generation import Generation
from supergram.store.manifest import generation_of
from supergram.store.stored_batches import StoredBatch
from supergram.store.window_folders import WindowWriter, chunks_in
from supergram.termbase.result import Result, load

_log = logging.getLogger("supergram")
_PENDING = "pending-windows"
_LOOK_AHEAD = 1.0  # Seconds before a window's end at which its files must already be as they are then.

NewPipeline = Callable[[], beam.Pipeline]
# Told of each update: its difference, the new result, OUT, and the seconds that it took.
Report = Callable[[Difference, Result, str, float], None]


def watch(
    new_pipeline: NewPipeline,
    inbox: str,
    folder: ResultFolder,
    options: dict[str, Any],
    seconds: float,
    report: Report,
) -> None:
    """Until SIGINT or SIGTERM, which let a window that is being written finish."""
    watcher = Watcher(new_pipeline, inbox, folder, options, report)
    with _stopping() as stop:
        _log.info("Watching %s. Stop with Ctrl-C.", inbox)
        while True:
            end = (time.time() // seconds + 1) * seconds
            if stop.wait(max(end - min(_LOOK_AHEAD, seconds / 2) - time.time(), 0)):
                return
            watcher.look()
            if stop.wait(max(end - time.time(), 0)):
                return
            watcher.close_window(end - seconds)
            gc.collect()  # A pipeline is full of cycles, and the command seldom collects by itself.


class Watcher:
    def __init__(
        self,
        new_pipeline: NewPipeline,
        inbox: str,
        folder: ResultFolder,
        options: dict[str, Any],
        report: Report = lambda *_: None,
    ) -> None:
        self._report = report
        self._new_pipeline, self._inbox, self._folder, self._options = new_pipeline, inbox, folder, options
        self._settling = Settling()
        self._handled: list[Source] | None = None
        folder.claim()
        with folder.locked():
            self._publish()

    def look(self) -> list[Source]:
        """The files that are as they were at the last look. A folder that is away for now has none."""
        present = os.path.isdir(self._inbox)
        return self._settling.settled(find_sources([self._inbox], lambda _: LocalFiles()) if present else [])

    def close_window(self, start: float) -> None:
        """What fails is reported, and tried again with the next window."""
        if (sources := self.look()) == self._handled:
            return
        started, name = time.monotonic(), window_name(start)
        try:
            request = Request(sources, self._options)
            outcome = run_update_job(
                self._new_pipeline, self._folder, request, partial(self._write_window, name)
            )
            with self._folder.locked():
                self._publish()
            if not self._folder.manifest():
                return
            result = load(self._folder.path)
            if not any(Rejection(**row).may_pass for row in result.rejected.to_pylist()):
                self._handled = sources
            if outcome.difference:
                self._report(outcome.difference, result, self._folder.path, time.monotonic() - started)
        except (SupergramError, OSError) as error:
            _log.warning("Window %s: %s", name, error)

    def _write_window(
        self, name: str, generation: Generation, settings: Settings, difference: Difference
    ) -> None:
        """Inside the generation, so that the window and the corpus are committed by the same step."""
        self._publish()
        if not len(difference.added):
            return
        window = ResultFolder(f"{generation.path}/{_PENDING}/{name}")
        with window.writing() as own:
            staging = replace(own, name=f"{own.name}-scratch")
            chunks = difference.new.chunks_of("documents", difference.added["document"].unique())
            files = [f"{staging.path}/documents/{staging.write('documents', chunk).file}" for chunk in chunks]
            batches = [StoredBatch((("documents", path),), window.files_for) for path in files]
            fill_generation(self._new_pipeline(), own, settings, [], [], others=batches, keep_segments=False)

    def _publish(self) -> None:
        """Write the window that the committed generation holds. A restart does this if a crash did not."""
        if not (manifest := self._folder.manifest()):
            return
        generation, files = generation_of(manifest), self._folder.files
        pending = f"{self._folder.path}/{GENERATIONS}/{generation}/{_PENDING}"
        writer = WindowWriter(self._folder, generation, folded=True)
        for name in files.names(pending):
            window = ResultFolder(f"{pending}/{name}")
            if own := window.manifest():
                writer.write(name, chunks_in(window, own), described_settings(**own["settings"]))
        if files.exists(pending):
            os.rename(pending, f"{pending}-written")  # A crash must not leave half of it pending.
            files.remove(f"{pending}-written")


@contextmanager
def _stopping() -> Iterator[threading.Event]:
    stop = threading.Event()
    previous = {
        number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
