"""What the command says about a job server before it starts one. tests/cluster runs jobs on them."""

import subprocess
import sys
from unittest.mock import Mock

import apache_beam as beam
import grpc
import pytest
from apache_beam.options.pipeline_options import FlinkRunnerOptions, PipelineOptions

import supergram
import transforms
from pipeline.jobs.batch_job import run_to_the_end
from pipeline.runners.beam_options import make_pipeline
from supergram.model.errors import SupergramError, UsageError
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables, local_pipeline


@pytest.mark.parametrize(
    ("runner", "needed"),
    [
        ("FlinkRunner", "--flink_job_server_jar"),
        ("flink", "--flink_job_server_jar"),
        ("SparkRunner", "--spark_job_server_jar"),
        ("PrismRunner", "--prism_location"),
        ("PortableRunner", "--job_endpoint"),
    ],
)
def test_beam_is_never_left_to_download_a_job_server(runner, needed):
    with pytest.raises(UsageError, match=needed):
        make_pipeline(["--runner", runner], None)


@pytest.mark.parametrize("server", ["--flink_job_server_jar=server.jar", "--job_endpoint=localhost:8099"])
def test_flink_takes_a_jar_or_a_running_server(server):
    pipeline = make_pipeline(["--runner", "FlinkRunner", server, "--parallelism", "2"], None)
    assert pipeline.options.view_as(FlinkRunnerOptions).parallelism == 2


@pytest.mark.parametrize(("streaming", "cancellations"), [(False, 1), (True, 0)])
def test_ctrl_c_cancels_a_batch_job_and_leaves_a_stream_running(streaming, cancellations):
    pipeline = Mock(options=PipelineOptions([], streaming=streaming))
    job = pipeline.run.return_value
    job.wait_until_finish.side_effect = KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        run_to_the_end(pipeline)
    assert job.cancel.call_count == cancellations


def test_the_package_imports_none_of_its_modules_since_a_workers_threads_would_deadlock():
    program = (
        "import sys, transforms; print([name for name in sys.modules if name.startswith('transforms.')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "[]\n"
    assert [getattr(transforms, name).__name__ for name in transforms.__all__] == transforms.__all__


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (RuntimeError("Pipeline 1 failed in state FAILED: panic: send on closed channel"), "^A worker died"),
        (
            RuntimeError(
                "Pipeline 1 failed in state FAILED: Traceback\n"
                "supergram.model.errors.SupergramError: a.txt: Gone. [while running 'Read']\n"
            ),
            r"^a\.txt: Gone\.$",
        ),
        (grpc.FutureTimeoutError(), "^The job server does not answer"),
    ],
)
def test_a_job_servers_failure_is_put_plainly(error, expected):
    pipeline = Mock(options=PipelineOptions([]))
    pipeline.run.side_effect = error
    with pytest.raises(SupergramError, match=expected):
        run_to_the_end(pipeline)


def test_a_worker_that_outlives_its_run_leaves_nothing_that_passes_for_a_result(command, tmp_path):
    out, pipeline = tmp_path / "out", local_pipeline()
    pipeline | beam.Create(["A red fox."]) | transforms.ExtractTerms() | transforms.WriteTables(out)
    (mark,) = out.glob("generations/*.unfinished")
    mark.unlink()  # As the command does on Ctrl-C, while a cluster is still cancelling the job.
    with pytest.raises(SupergramError, match="given up"):
        run_to_the_end(pipeline)
    assert not list(out.glob("generations/2*"))
    assert command("extract", SAMPLE, "-o", out)[0] == 0


def test_counts_of_several_bundles_merge_after_a_real_shuffle(tmp_path):
    """Prism makes one bundle of a step. With repeats, the local runner takes the way of a cluster."""
    lines = SAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)
    acts = [supergram.Document(f"act-{start}", "".join(lines[start:])) for start in range(0, 90, 15)]
    with local_pipeline(3, direct_runner_bundle_repeat=1) as pipeline:
        tables = pipeline | beam.Create(acts) | transforms.ExtractTerms(batch_size=16_000)
        tables | transforms.WriteTables(tmp_path / "out")
    assert_same_tables(supergram.load(tmp_path / "out"), supergram.extract(acts))
