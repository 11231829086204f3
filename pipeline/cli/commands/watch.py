"""Keep a result current with a folder, and write the terms of each window."""

import argparse
import os
from functools import partial

from pipeline.cli.job_options import add_job_arguments, duration, given_options
from supergram.files.systems import is_remote
from supergram.model.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help="where new files arrive")
    add_job_arguments(parser)
    parser.add_argument(
        "--window", type=duration, default=3600, help="such as 30s, 10m, 1h (the default) or 1d"
    )
    add = parser.add_argument_group("on a cluster").add_argument
    add("--source", metavar="URL", help="pubsub://projects/P/subscriptions/S or kafka://HOST:PORT/TOPIC")
    add("--every", type=duration, metavar="TIME", help="start a window this often, so that they overlap")
    add("--allowed-lateness", type=duration, metavar="TIME", help="how long a window takes late documents")
    add("--expansion-service", metavar="HOST:PORT", help="Beam's Java expansion service, for Kafka")


def run(options: argparse.Namespace) -> None:
    from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

    from pipeline.runners.beam_options import is_local

    if not is_local(PipelineOptions(options.beam_flags).view_as(StandardOptions).runner):
        _stream(options)
        return
    for name in ("source", "every", "allowed_lateness", "expansion_service"):
        if getattr(options, name):
            raise UsageError(
                f"--{name.replace('_', '-')} needs --runner FlinkRunner, DataflowRunner or PortableRunner: "
                "the local runner cannot read an endless source."
            )
    _watch_locally(options)


def _stream(options: argparse.Namespace) -> None:
    from pipeline.jobs.batch_job import run_to_the_end
    from pipeline.jobs.streaming_job import Stream, build_streaming_job
    from pipeline.runners.beam_options import make_pipeline

    stream = Stream(
        options.folder,
        options.source,
        options.window,
        options.every,
        options.allowed_lateness or 0,
        options.expansion_service,
    )
    pipeline = make_pipeline(options.beam_flags, options.workers)
    build_streaming_job(pipeline, stream, options.out, given_options(options))
    run_to_the_end(pipeline)


def _watch_locally(options: argparse.Namespace) -> None:
    from pipeline.cli.summary import summarise_update
    from pipeline.jobs.watch_job import watch
    from pipeline.runners.beam_options import make_pipeline
    from transforms.writing import result_folder

    new_pipeline = partial(make_pipeline, options.beam_flags, options.workers)
    folder, given = result_folder(options.out), given_options(options)
    folder.settings_with(given)  # Checked now, and not when the first window ends.
    if not options.folder or not os.path.isdir(options.folder) or is_remote(options.out):
        raise UsageError(
            f"{options.folder or 'FOLDER'}: no such folder. On one machine, FOLDER and OUT are local."
        )
    watch(new_pipeline, options.folder, folder, given, options.window, summarise_update)
