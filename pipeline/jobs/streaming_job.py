"""`watch` on a cluster: one unbounded pipeline that writes each window, for `update` to fold."""

import hashlib
import os
from dataclasses import dataclass
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import StandardOptions

from pipeline.runners.dataflow import check_model, check_paths, is_dataflow, is_dry_run
from supergram.files.systems import is_remote
from supergram.model.errors import UsageError
from supergram.plan.options import described_settings
from transforms import ReadMessages, WatchFiles, WindowDocuments, WriteWindows
from transforms.writing import result_folder

_LONGEST_POLL = 60


@dataclass(frozen=True)
class Stream:
    """Either a `folder` or a `source` of messages. Times are in seconds."""

    folder: str | None
    source: str | None
    window: int
    every: int | None = None
    allowed_lateness: int = 0
    expansion_service: str | None = None


def build_streaming_job(pipeline: beam.Pipeline, stream: Stream, out: str, options: dict[str, Any]) -> None:
    _check(pipeline, stream, out)
    if options.get("max_rejected") is not None:
        raise UsageError("--max-rejected is not for a streaming job, which never stops for a bad document.")
    pipeline.options.view_as(StandardOptions).streaming = True
    FileSystems.set_options(pipeline.options)
    folder, is_real = result_folder(out), not is_dry_run(pipeline.options)
    settings = folder.settings_with(options) if is_real else described_settings(**options)
    check_model(pipeline.options, settings.model)
    windows = WindowDocuments(
        stream.window, stream.every, stream.allowed_lateness, never_late=bool(stream.folder)
    )
    if stream.folder:
        interval = min((stream.every or stream.window) / 4, _LONGEST_POLL)
        documents = pipeline | WatchFiles(stream.folder, settings.fields, interval, out)
    else:
        # A job for another OUT must get every message too.
        group = f"supergram-{hashlib.sha256(os.fsencode(folder.path)).hexdigest()[:12]}"
        documents = pipeline | ReadMessages(
            stream.source or "", settings.fields, stream.expansion_service, group
        )
    documents | windows | WriteWindows(out, settings, claim=is_real)


def _check(pipeline: beam.Pipeline, stream: Stream, out: str) -> None:
    if bool(stream.folder) == bool(stream.source):
        raise UsageError("Give either a FOLDER or a --source.")
    check_paths(pipeline.options, filter(None, [stream.folder, out]))
    if stream.folder and not is_remote(stream.folder) and not os.path.isdir(stream.folder):
        raise UsageError(f"{stream.folder}: no such folder.")
    if (stream.source or "").startswith("pubsub://") and not is_dataflow(pipeline.options):
        raise UsageError("Beam's Python connector for Pub/Sub needs --runner DataflowRunner.")
