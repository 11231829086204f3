"""From a stream to a result folder for each window, and to files of what is in none."""

import hashlib
import secrets
from dataclasses import replace
from itertools import count
from typing import Any

import apache_beam as beam
import pyarrow as pa

from supergram.corpus.parts import Part
from supergram.files.systems import is_remote
from supergram.files.temporary import replacing
from supergram.model.folder_names import WINDOWS, window_name
from supergram.model.rejection import Rejection
from supergram.model.schemas import rejected_table
from supergram.model.settings import Settings
from supergram.plan.options import settings_from
from supergram.store.folder import ResultFolder
from supergram.store.guard import Consent
from supergram.store.parquet_files import as_parquet
from supergram.store.tables import open_result
from transforms.batching import parts_in
from transforms.streaming import GatherPanes, Pane, extract_pane
from transforms.windowing import TooLate
from transforms.writing import result_folder

LATE, UNREAD = "late", "unread"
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
        too_late | "WriteLate" >> beam.Map(_write_late, self._folder)
        write = beam.Map(write_pane, self._folder, self._settings, secrets.token_hex(8))
        return windowed | GatherPanes() | "Write" >> write


class _NoCommitError(Exception):
    """Leaves the block that would commit."""


def write_pane(
    pane: Pane, out: ResultFolder, settings: Settings, job: str, window: Any = beam.DoFn.WindowParam
) -> None:
    name = window_name(float(window.start))
    folder = _folder_of(out, name, job)
    try:
        with folder.writing(Consent(force=True)) as generation:
            # Panes accumulate, so one that is no larger is earlier, or a retry.
            if (folder.manifest() or {}).get("arrivals", 0) >= len(pane):
                raise _NoCommitError
            receipts = [generation.write(*named) for named in extract_pane(pane, settings) if len(named[1])]
            manifest = generation.seal(receipts, settings)
            if not manifest["totals"]["documents"]:  # No result is without documents.
                _publish(out, UNREAD, open_result(folder.path, manifest, folder.files).rejected)
                raise _NoCommitError
            generation.write_manifest(manifest | {"job": job, "arrivals": len(pane)})
    except _NoCommitError:
        if not folder.manifest():
            folder.files.remove(folder.path)


def _folder_of(out: ResultFolder, name: str, job: str) -> ResultFolder:
    """A job that starts within a window lacks what the last one had of it, so it writes beside that."""
    paths = (f"{out.path}/{WINDOWS}/{name}" + f"-{number}" * (number > 1) for number in count(1))
    return next(
        folder
        for folder in (ResultFolder(path, out.files_for) for path in paths)
        if not (manifest := folder.manifest()) or manifest.get("job") == job
    )


def _write_late(late: TooLate, out: ResultFolder) -> None:
    documents: list[list[Part]] = []
    rejections: list[Rejection] = []
    for item in parts_in([late.document]):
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
    _publish(out, LATE, pa.Table.from_pylist(rows, _LATE_SCHEMA))
    _publish(out, UNREAD, rejected_table(rejections))


def _publish(out: ResultFolder, folder: str, table: pa.Table) -> None:
    """Named after its content, so that a retry adds nothing, and never seen half written."""
    if not len(table):
        return
    content = as_parquet(table)
    path = f"{out.path}/{folder}/part-{hashlib.sha256(content).hexdigest()[:24]}.parquet"
    if out.files.exists(path):
        return
    with out.files.create(path) if is_remote(path) else replacing(path) as file:
        file.write(content)
