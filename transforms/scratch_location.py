"""Chooses the scratch folder of a pipeline."""

import os
import re
import secrets

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions, PortableOptions

from supergram.files.systems import is_remote
from supergram.files.temporary import folder_until_exit
from supergram.model.errors import UsageError
from supergram.plan.scratch_folder import LocalScratchFolder, ScratchFolder
from supergram.store.generation import Generation
from transforms.beam_internals import runs_in_process
from transforms.remote_files import files_for


def scratch_for(pipeline: beam.Pipeline, generation: Generation | None = None) -> ScratchFolder:
    """Under --temp_location, or else beside the generation, or else in a temporary folder."""
    location = pipeline.options.view_as(GoogleCloudOptions).temp_location
    is_in_process = runs_in_process(pipeline)
    if generation and location:
        folder = f"{location.rstrip('/')}/supergram-{generation.name}"
        generation.begin(folder := folder if is_remote(folder) else os.path.abspath(folder))
    elif generation:
        folder = f"{generation.path}-scratch"
    elif location and (is_remote(location) or not is_in_process):  # The job may outlive this process.
        folder = f"{location.rstrip('/')}/supergram-{secrets.token_hex(8)}"
    else:
        folder = _temporary_folder(pipeline, location)
    return (LocalScratchFolder if is_in_process else ScratchFolder)(folder, files_for)


def _temporary_folder(pipeline: beam.Pipeline, parent: str | None) -> str:
    """It goes with this process, even if the pipeline fails."""
    is_cluster = re.search("Flink|Spark|Portable|Dataflow", type(pipeline.runner).__name__)
    if is_cluster and pipeline.options.view_as(PortableOptions).environment_type != "LOOPBACK":
        raise UsageError(
            "ExtractTerms needs --temp_location on a cluster: a folder that every worker reaches."
        )
    return folder_until_exit(parent)
