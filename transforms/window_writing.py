"""From a stream to a result folder for each window, and to files of what is in none."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.options.pipeline_options import GoogleCloudOptions

from supergram.corpus.parts import Part
from supergram.model.folder_names import window_name
from supergram.model.rejection import Rejection
from supergram.model.schemas import rejected_table
from supergram.model.settings import Settings
from supergram.plan.batching import parts_in
from supergram.plan.job import Job
from supergram.plan.options import settings_from
from supergram.store.generation import Generation, Kept
from supergram.store.window_folders import LATE, UNREAD, Chunks, WindowWriter
from transforms.beam_flow import SeveralCollections
from transforms.panes import GatherPanes, Pane, Panes
from transforms.remote_files import files_for
from transforms.streaming import ExtractOnTime, extract_pane, window_job
from transforms.window_scratch import CloseScratch, Use, in_window
from transforms.windowing import TooLate
from transforms.writing import result_folder

_LATE_SCHEMA = pa.schema(
    dict.fromkeys(("id", "source", "text", "reason", "title", "celex", "eli"), pa.string())
    | {"date": pa.date32()}
)


class WriteWindows(SeveralCollections):
    """Extracts from what WindowDocuments returns, and writes OUT/windows/START and OUT/late.

    Open windows wait in files under `--temp_location`, or else in OUT/scratch.
    """

    def __init__(
        self, out: str, settings: Settings | None = None, *, claim: bool = True, **options: Any
    ) -> None:
        super().__init__()
        self._folder, self._claim = result_folder(str(out)), claim
        # A stream cannot stop for one bad window: the runner would retry it for ever.
        self._settings = replace(settings or settings_from(**options), max_rejected=None)

    def expand(self, documents: tuple[beam.PCollection, beam.PCollection]) -> beam.PCollection[None]:
        windowed, too_late = documents
        if self._claim:
            self._folder.claim()
        writer = WindowWriter(self._folder, secrets.token_hex(8))
        too_late | "WriteLate" >> beam.Map(_write_late, writer).with_output_types(None)
        job = window_job(self._settings, f"{self._scratch_parent(windowed.pipeline)}/supergram-{writer.job}")
        panes = Panes(**(windowed | GatherPanes(job)))
        files = [
            chunks | f"Write {name}" >> beam.FlatMap(_write, name, job).with_output_types(tuple[int, Any])
            for name, chunks in (panes.on_time | ExtractOnTime(job)).items()
        ]
        keyed = panes.on_time | "KeyPanes" >> beam.Map(_keyed).with_output_types(tuple[int, Any])
        on_time = (
            [keyed, *files]
            | "AllFiles" >> beam.Flatten()
            | "GroupFiles" >> beam.GroupByKey()
            | "FinishOnTime" >> beam.Map(_finish_on_time, writer, job)
        )
        others = panes.others | "ExtractOthers" >> beam.Map(_finish_other, writer, job)
        return (panes.uses, on_time, others) | "Commit" >> CloseScratch()

    def _scratch_parent(self, pipeline: beam.Pipeline) -> str:
        location = pipeline.options.view_as(GoogleCloudOptions).temp_location
        return result_folder(location).path if location else f"{self._folder.path}/scratch"


def _keyed(pane: Any) -> Any:
    return pane.window.end.micros, pane


def _write(chunk: Any, name: str, job: Job, window: Any = beam.DoFn.WindowParam) -> Iterator[Any]:
    """To the window's scratch, from where its result will take the file over."""
    if len(chunk):
        folder = in_window(job.scratch, window).folder
        staging = Generation(folder, files_for(folder), "chunks")
        receipt = staging.write(name, chunk)
        yield window.end.micros, (name, Kept(f"{staging.path}/{name}/{receipt.file}", receipt.totals))


def _finish_on_time(group: Any, writer: WindowWriter, job: Job) -> Any:
    values = list(group[1])
    (pane,) = (value for value in values if isinstance(value, Pane))
    return _commit(pane, [value for value in values if value is not pane], writer, job)


def _finish_other(pane: Any, writer: WindowWriter, job: Job) -> Any:
    chunks = extract_pane(pane, job)
    files = [file for name, chunk in chunks for _, file in _write(chunk, name, job, pane.window)]
    return _commit(pane, files, writer, job)


def _commit(pane: Pane, files: Chunks, writer: WindowWriter, job: Job) -> Use:
    name = window_name(float(pane.window.start))
    return pane.use._replace(last_step=partial(writer.write, name, files, job.settings, len(pane)))


def _write_late(late: TooLate, writer: WindowWriter) -> None:
    documents: list[list[Part]] = []
    rejections: list[Rejection] = []
    for item in parts_in([late.document], files_for, []):
        if isinstance(item, Rejection):
            rejections.append(item)
        elif item.offset:
            documents[-1].append(item)
        else:
            documents.append([item])
    rows = [
        parts[0]._asdict()
        | {"id": parts[0].document, "text": b"".join(part.text for part in parts), "reason": late.reason}
        for parts in documents
    ]
    writer.write_beside(LATE, pa.Table.from_pylist(rows, _LATE_SCHEMA), late.window)
    writer.write_beside(UNREAD, rejected_table(rejections), late.window)
