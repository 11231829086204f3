"""Batches and segments wait in files between stages, and only their paths pass through the runner.

The local runner would otherwise hold them all in memory, at several times their size.
"""

import os
import re
import secrets
from dataclasses import dataclass
from typing import Any, BinaryIO

import apache_beam as beam
import pyarrow as pa
from apache_beam.options.pipeline_options import DirectOptions, GoogleCloudOptions, PortableOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.transforms.environments import EmbeddedPythonEnvironment
from isal.isal_zlib import crc32

from supergram.files.systems import is_remote
from supergram.files.temporary import folder_until_exit, remove_early
from supergram.model.errors import UsageError
from supergram.store.generation import Generation
from transforms.remote_files import files_for

# What is parked in memory, by scratch folder and ticket.
RESIDENT: dict[str, dict[int, Any]] = {}


@dataclass(frozen=True)
class Scratch:
    """`is_in_process` where all workers are threads of this process, and no bundle runs twice."""

    folder: str
    is_in_process: bool = False

    def __post_init__(self) -> None:
        if not is_remote(self.folder):
            os.makedirs(self.folder, exist_ok=True)

    @classmethod
    def of(cls, pipeline: beam.Pipeline, generation: Generation | None = None) -> "Scratch":
        """Under --temp_location, or else beside the generation, or else in a temporary folder."""
        location = pipeline.options.view_as(GoogleCloudOptions).temp_location
        is_in_process = _runs_in_process(pipeline)
        if generation and location:
            folder = f"{location.rstrip('/')}/supergram-{generation.name}"
            generation.begin(folder := folder if is_remote(folder) else os.path.abspath(folder))
        elif generation:
            folder = f"{generation.path}-scratch"
        elif location and (is_remote(location) or not is_in_process):  # The job may outlive this process.
            folder = f"{location.rstrip('/')}/supergram-{secrets.token_hex(8)}"
        else:
            folder = _temporary_folder(pipeline, location)
        return cls(folder, is_in_process)

    def new_path(self, extension: str) -> str:
        """Each call has a file of its own, so a retried bundle never disturbs another."""
        if not is_remote(self.folder):
            os.stat(self.folder)  # After a failure has removed the folder, no worker may bring it back.
        return f"{self.folder}/{secrets.token_hex(12)}.{extension}"

    def put(self, table: pa.Table) -> str:
        return self.put_checked(table)[0]

    def put_checked(self, table: pa.Table) -> tuple[str, int]:
        """The path of the new file, and its checksum."""
        path = self.new_path("arrow")
        with files_for(path).create(path) as file:
            summing = _Summing(file)
            with pa.ipc.new_stream(summing, table.schema) as writer:
                writer.write_table(table)
        return path, summing.checksum

    def adopt(self, path: str) -> str:
        """The path at which a file of the last generation is now here too."""
        files_for(path).share(path, adopted := self.new_path("arrow"))
        return adopted

    def remove(self) -> None:
        RESIDENT.pop(self.folder, None)
        files_for(self.folder).remove(self.folder)
        remove_early(self.folder)


class _Summing:
    """A file for Arrow to write to."""

    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.checksum = file, 0

    def write(self, data: bytes) -> int:
        self.checksum = crc32(data, self.checksum)
        return self._file.write(data)


def _runs_in_process(pipeline: beam.Pipeline) -> bool:
    """The local runner takes other workers, and repeats, from its options or from its constructor."""
    runner, direct = pipeline.runner, pipeline.options.view_as(DirectOptions)
    return (
        isinstance(runner, FnApiRunner)
        and direct.direct_running_mode == "in_memory"
        and isinstance(runner._default_environment, EmbeddedPythonEnvironment)
        and not (direct.direct_runner_bundle_repeat or runner._bundle_repeat)
    )


def _temporary_folder(pipeline: beam.Pipeline, parent: str | None) -> str:
    """It goes with this process, even if the pipeline fails."""
    is_cluster = re.search("Flink|Spark|Portable|Dataflow", type(pipeline.runner).__name__)
    if is_cluster and pipeline.options.view_as(PortableOptions).environment_type != "LOOPBACK":
        raise UsageError(
            "ExtractTerms needs --temp_location on a cluster: a folder that every worker reaches."
        )
    return folder_until_exit(parent)


def checksum_of(path: str) -> int | None:
    """None if the file is missing."""
    try:
        with files_for(path).open(path) as file:
            return crc32(file.read())
    except FileNotFoundError:
        return None


def fetch(path: str) -> pa.Table:
    """A local file is mapped, so a pass pays only for the columns that it uses."""
    if is_remote(path):
        with files_for(path).open(path) as file:
            return pa.ipc.open_stream(file.read()).read_all()
    with pa.memory_map(path) as mapped:
        return pa.ipc.open_stream(mapped).read_all()
