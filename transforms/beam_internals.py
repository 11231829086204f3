"""Every private name of Beam's that we use. Each has a test in a test_beam_internals.py."""

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions
from apache_beam.portability.api import beam_job_api_pb2
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.portability.portable_runner import PipelineResult
from apache_beam.transforms.environments import EmbeddedPythonEnvironment


def runs_in_process(pipeline: beam.Pipeline) -> bool:
    """Whether all workers are threads of this process, and no bundle runs twice."""
    # The local runner takes other workers, and repeats, from its options or from its constructor.
    runner, direct = pipeline.runner, pipeline.options.view_as(DirectOptions)
    return (
        isinstance(runner, FnApiRunner)
        and direct.direct_running_mode == "in_memory"
        and isinstance(runner._default_environment, EmbeddedPythonEnvironment)
        and not (direct.direct_runner_bundle_repeat or runner._bundle_repeat)
    )


def shares_the_gil(pipeline: beam.Pipeline) -> bool:
    """To Beam, 0 workers means one for each core."""
    return runs_in_process(pipeline) and pipeline.options.view_as(DirectOptions).direct_num_workers != 1


def file_system_options() -> PipelineOptions | None:
    """The options of the pipeline that this process last made, or works for."""
    return FileSystems._pipeline_options


def running_metrics(job: PipelineResult) -> frozenset[bytes]:
    """All that a job server has measured so far. `job.metrics()` asks only once, and leaves out time."""
    answer = job._job_service.GetJobMetrics(beam_job_api_pb2.GetJobMetricsRequest(job_id=job._job_id))
    return frozenset(metric.SerializeToString(deterministic=True) for metric in answer.metrics.attempted)
