"""When a job fails, the command says why in a line, and the last result stays."""

import os
import signal
import subprocess
import sys
import time

import apache_beam as beam
import psutil
import pytest
from apache_beam.options.pipeline_options import PipelineOptions

import supergram
from pipeline.jobs.batch_job import run_to_the_end
from supergram.model.errors import UsageError
from supergram.model.folder_names import GENERATIONS
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables

IMPATIENT = """
import logging; logging.getLogger().addHandler(logging.NullHandler())
import pipeline.cli, pipeline.runners.job_server
pipeline.runners.job_server.PATIENCE = 15
pipeline.cli.run()
"""


def start(*arguments):
    command = [sys.executable, "-c", IMPATIENT, *map(str, arguments), "--quiet"]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True)


def ending(job):
    try:
        messages = job.communicate(timeout=300)[1]
    finally:
        job.kill()
    return job.returncode, messages


def wait_for_work(job, cluster, temp):
    while job.poll() is None and not (len(cluster.busy_workers()) == 2 and any(temp.glob("*/*"))):
        time.sleep(0.01)


def entries(out):
    return {path.name for path in (out / GENERATIONS).iterdir() if not path.name.startswith(".")}


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_lost_worker_fails_the_job_and_the_next_run_clears_up(prism, blow, command, tmp_path):
    """Prism fails the job if the worker was busy. If it was idle, Prism may wait as for a frozen one."""
    out, temp = tmp_path / "out", tmp_path / "temp"
    assert command("extract", SAMPLE, "-o", out, "--method", "cps2")[0] == 0
    extract = ("extract", SAMPLE, "-o", out, "--temp_location", temp)

    job = start(*extract, *prism.flags)
    wait_for_work(job, prism, temp)
    os.kill(min(prism.busy_workers()), blow)
    status, messages = ending(job)
    assert (status, len(messages.splitlines())) == (1, 1), messages
    assert "A worker died" in messages
    assert_same_tables(supergram.load(out), supergram.extract(supergram.read(SAMPLE), method="cps2"))

    assert ending(start(*extract, *prism.flags)) == (0, "")
    assert_same_tables(supergram.load(out), supergram.extract(supergram.read(SAMPLE)))
    assert (len(entries(out)), list(temp.iterdir())) == (1, [])


def test_the_job_of_a_killed_command_commits_nothing_and_the_next_run_clears_up(prism, command, tmp_path):
    out, temp = tmp_path / "out", tmp_path / "temp"
    assert command("extract", SAMPLE, "-o", out, "--method", "cps2")[0] == 0
    job = start("extract", SAMPLE, "-o", out, "--temp_location", temp, *prism.flags)
    wait_for_work(job, prism, temp)
    job.kill()
    assert ending(job)[0] == -signal.SIGKILL
    while any(map(psutil.pid_exists, prism.busy_workers())):
        time.sleep(0.1)
    assert_same_tables(supergram.load(out), supergram.extract(supergram.read(SAMPLE), method="cps2"))
    assert len(entries(out)) > 1

    assert command("extract", SAMPLE, "-o", out)[0] == 0
    assert (len(entries(out)), list(temp.iterdir())) == (1, [])


def test_an_error_on_a_worker_reads_as_it_does_on_one_machine(cluster):
    def refuse(_):
        raise UsageError("rules.json: not rules. Run `train`.")

    pipeline = beam.Pipeline(options=PipelineOptions(cluster.flags))
    pipeline | beam.Impulse() | beam.Map(refuse)
    with pytest.raises(UsageError, match=r"^rules\.json: not rules\. Run `train`\.$"):
        run_to_the_end(pipeline)
