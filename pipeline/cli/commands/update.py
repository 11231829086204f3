"""Add what is new or changed to a result, or score it again with other settings."""

import argparse
import logging
import time
from contextlib import nullcontext

from pipeline.cli.job_options import add_job_arguments, given_options
from supergram.model.errors import SupergramError, UsageError

_log = logging.getLogger("supergram")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder or a glob")
    add_job_arguments(parser)
    parser.add_argument(
        "--prune", action="store_true", help="remove the documents that INPUT no longer holds"
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="prune over a fifth of the archive, take far shorter texts, and drop damaged files",
    )


def run(options: argparse.Namespace) -> None:
    started = time.monotonic()
    if options.prune and not options.inputs:
        raise UsageError("--prune needs the INPUT that is to stay.")

    from apache_beam.io.filesystems import FileSystems

    from pipeline.cli.opening import open_out
    from pipeline.cli.progress_bar import showing_progress
    from pipeline.cli.summary import summarise_update
    from pipeline.jobs.update_job import Request, run_update_job
    from pipeline.runners.beam_options import make_pipeline
    from pipeline.runners.dataflow import check_paths, is_dry_run
    from supergram.reading.sources import find_sources
    from transforms.remote_files import files_for
    from transforms.writing import result_folder

    pipeline = make_pipeline(options.beam_flags, options.workers)
    check_paths(pipeline.options, [*options.inputs, options.out])
    if is_dry_run(pipeline.options):
        raise UsageError("--dry_run is for `extract`: an update must read OUT to know its job.")
    FileSystems.set_options(pipeline.options)
    folder = result_folder(options.out)
    request = Request(
        find_sources(options.inputs, files_for),
        given_options(options),
        options.prune,
        options.force,
        fold_windows=True,
    )
    with nullcontext() if options.quiet else showing_progress():
        outcome = run_update_job(lambda: pipeline, folder, request)
    if outcome.difference:
        summarise_update(outcome.difference, open_out(options.out), options.out, time.monotonic() - started)
    elif not folder.manifest():
        raise SupergramError(f"No readable document, and no result in {options.out} yet.")
    elif not outcome.refused:
        _log.info("Nothing new. %s is unchanged.", options.out)
    if refused := outcome.refused:
        more = f" (And {len(refused) - 1:,} more.)" * (len(refused) > 1)
        raise SupergramError(
            "Nothing was added, since all that is new was rejected. {}: {}{}".format(*refused[0], more)
        )
