"""Extract the terms of files, folders and globs into a folder of Parquet tables."""

import argparse
import time
from contextlib import nullcontext

from pipeline.cli.job_options import add_job_arguments, given_options
from supergram.plan.options import described_settings, with_model_checked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or a glob")
    add_job_arguments(parser)
    parser.add_argument("--force", action="store_true", help="replace even the only copy of a text")


def run(options: argparse.Namespace) -> None:
    started = time.monotonic()
    settings = described_settings(**given_options(options))

    from pipeline.cli.opening import open_out
    from pipeline.cli.progress_bar import showing_progress
    from pipeline.cli.summary import summarise
    from pipeline.jobs.batch_job import build_batch_job, run_batch_job
    from pipeline.runners.beam_options import make_pipeline
    from pipeline.runners.dataflow import check_model, check_paths, is_dry_run

    pipeline = make_pipeline(options.beam_flags, options.workers)
    references = [reference.path for reference in settings.reference]
    check_paths(pipeline.options, [*options.inputs, options.out, *references])
    check_model(pipeline.options, settings.model)
    if is_dry_run(pipeline.options):
        build_batch_job(pipeline, options.inputs, options.out, settings)
        print("Dry run: the Dataflow job was built, and not submitted. Nothing was read or written.")
        return
    with_model_checked(settings)
    with nullcontext() if options.quiet else showing_progress():
        run_batch_job(pipeline, options.inputs, options.out, settings, force=options.force)
    summarise(open_out(options.out), options.out, time.monotonic() - started)
