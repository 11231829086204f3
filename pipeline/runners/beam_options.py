"""Beam's own options on our command line, and the runner that they choose."""

import argparse

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.runner import create_runner

from pipeline.runners.dataflow import prepare_for_dataflow, short_name
from pipeline.runners.machine import cores
from supergram.model.errors import UsageError

# DirectRunner would first try to download Prism, so these names all mean FnApiRunner.
_LOCAL_RUNNERS = ("direct", "switchingdirect", "fnapi")
# Beam downloads the job server of each of these, unless this option says where it is.
_JOB_SERVERS = {"flink": "flink_job_server_jar", "spark": "spark_job_server_jar", "prism": "prism_location"}


def split_off_beam_flags(arguments: list[str], ours: argparse.ArgumentParser) -> tuple[list[str], list[str]]:
    """Beam's flags with their values, and everything else."""
    theirs = _beams_parser()
    flags: list[str] = []
    rest: list[str] = []
    # To Beam, --dry_run takes a value.
    remaining = ("--dry_run=true" if argument == "--dry_run" else argument for argument in arguments)
    for argument in remaining:
        name, has_value, _ = argument.partition("=")
        action = None if name in ours._option_string_actions else theirs._option_string_actions.get(name)
        (flags if action else rest).append(argument)
        if action and action.nargs != 0 and not has_value and (value := next(remaining, None)) is not None:
            flags.append(value)
    try:
        runner = theirs.parse_args(flags).runner
    except argparse.ArgumentError as error:
        raise UsageError(f"{error}.") from error
    if not is_local(runner):
        # A job server adds options of its own, such as Flink's --parallelism=2.
        added = [
            a
            for a in rest
            if a.startswith("--") and "=" in a and a.partition("=")[0] not in ours._option_string_actions
        ]
        flags, rest = flags + added, [argument for argument in rest if argument not in added]
    return flags, rest


def _beams_parser() -> argparse.ArgumentParser:
    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    parsers[0].exit_on_error = False
    return parsers[0]


def is_local(runner: str | None) -> bool:
    return short_name(runner) in _LOCAL_RUNNERS


def _require_job_server(runner: str, options: PipelineOptions) -> None:
    name = short_name(runner)
    if name != "portable" and name not in _JOB_SERVERS:
        return
    given = options.get_all_options()
    if given["job_endpoint"]:
        return
    needed = f"--runner {runner} needs --job_endpoint HOST:PORT of a running job server"
    if name == "portable":
        raise UsageError(f"{needed}.")
    if not given[option := _JOB_SERVERS[name]]:
        raise UsageError(f"{needed}, or --{option} PATH to start one. Supergram does not download it.")


def make_pipeline(flags: list[str], workers: int | None) -> beam.Pipeline:
    options = PipelineOptions(flags, pipeline_type_check=False)
    prepare_for_dataflow(options)
    runner = options.view_as(StandardOptions).runner
    if is_local(runner):
        direct = options.view_as(DirectOptions)
        if workers or not any(flag.startswith("--direct_num_workers") for flag in flags):
            # In memory, each worker is a thread of this process, and the kernels release the GIL.
            direct.direct_num_workers = workers or cores()
        return beam.Pipeline(FnApiRunner(), options)
    if workers:
        raise UsageError(f"--workers is for the local runner. {runner} has options of its own.")
    _require_job_server(runner, options)
    try:
        return beam.Pipeline(create_runner(runner), options)
    except (ValueError, ImportError) as error:
        raise UsageError(f"--runner {runner}: {' '.join(str(error).split())}") from error
