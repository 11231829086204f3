"""From a stream to a result folder for each window, and to files of what is in none."""

import secrets
from dataclasses import replace
from typing import Any

import apache_beam as beam
import pyarrow as pa

from supergram.corpus.parts import Part
from supergram.model.folder_names import window_name
from supergram.model.rejection import Rejection
from supergram.model.schemas import rejected_table
from supergram.model.settings import Settings
from supergram.plan.batching import parts_in
from supergram.plan.options import settings_from
from supergram.store.window_folders import LATE, UNREAD, WindowWriter
from transforms.remote_files import files_for
from transforms.streaming import GatherPanes, Pane, extract_pane
from transforms.windowing import TooLate
from transforms.writing import result_folder

_LATE_SCHEMA = pa.schema(
    dict.fromkeys(("id", "source", "text", "reason", "title", "celex", "eli"), pa.string())
    | {"date": pa.date32()}
)


class WriteWindows(beam.PTransform):
    """Extracts from what WindowDocuments returns, and writes OUT/windows/START and OUT/late."""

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
        too_late | "WriteLate" >> beam.Map(_write_late, writer)
        write = beam.Map(write_pane, writer, self._settings)
        return windowed | GatherPanes() | "Write" >> write


def write_pane(
    pane: Pane, writer: WindowWriter, settings: Settings, window: Any = beam.DoFn.WindowParam
) -> None:
    writer.write(window_name(float(window.start)), extract_pane(pane, settings), settings, len(pane))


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
    writer.write_beside(LATE, pa.Table.from_pylist(rows, _LATE_SCHEMA))
    writer.write_beside(UNREAD, rejected_table(rejections))
