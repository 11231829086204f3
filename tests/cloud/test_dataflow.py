"""The job that Dataflow would get, built with no network and no credentials."""

import pickle
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import SetupOptions
from apache_beam.portability import common_urns
from apache_beam.portability.api import beam_runner_api_pb2

from pipeline.runners import beam_options
from pipeline.runners.worker_wheel import build_wheel

apiclient = pytest.importorskip(
    "apache_beam.runners.dataflow.internal.apiclient",
    reason="needs the cloud-test extra: make test-cloud",
    exc_type=ImportError,
)

CLOUD = ["--runner", "DataflowRunner", "--dry_run", "--no_auth", "--project", "some-project"]
CLOUD += ["--region", "europe-west1", "--temp_location", "gs://bucket/temp"]
PATHS = ["gs://bucket/in/rows.jsonl", "-o", "gs://bucket/out"]

LOAD = """
import pickle, sys
sys.path.insert(0, sys.argv[1])
from apache_beam.internal import pickler
for step in pickle.load(sys.stdin.buffer):
    pickler.loads(step)
import pipeline.runners.worker_wheel, supergram, transforms
assert all(m.__file__.startswith(sys.argv[1]) for m in (pipeline, supergram, transforms))
assert len(supergram.extract(["The data controller shall tell the data controller."] * 5).documents)
print(pipeline.runners.worker_wheel.build_wheel(pipeline.runners.worker_wheel.Path.cwd()))
"""


@pytest.fixture(autouse=True)
def _offline(allow_only, monkeypatch):
    monkeypatch.setattr("google.auth.default", lambda *_, **__: pytest.fail("looked for credentials"))
    monkeypatch.setattr(FileSystems, "_pipeline_options", None)


@pytest.fixture
def build(command, monkeypatch):
    def run(*arguments):
        made, make = [], beam_options.make_pipeline
        monkeypatch.setattr(beam_options, "make_pipeline", lambda *a: made.append(make(*a)) or made[0])
        status, output, messages = command("extract", *PATHS, *CLOUD, *arguments)
        assert status == 0, messages
        assert "not submitted" in output
        return made[0].runner.job

    return run


def steps_of(job):
    return [
        beam_runner_api_pb2.ParDoPayload.FromString(step.spec.payload).do_fn.payload
        for step in job.proto_pipeline.components.transforms.values()
        if step.spec.urn == common_urns.primitives.PAR_DO.urn
    ]


def test_the_staged_wheel_installs_and_loads_every_step(build, tmp_path):
    job = build()
    (wheel,) = job.options.view_as(SetupOptions).extra_packages
    (environment,) = job.proto_pipeline.components.environments.values()
    assert any(wheel.encode() in artifact.type_payload for artifact in environment.dependencies)

    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-index", "--no-deps", "--disable-pip-version-check", "--target"]
    subprocess.run([sys.executable, "-m", "pip", *install, site, wheel], check=True)
    steps = steps_of(job)
    assert len(steps) > 20
    worker = subprocess.run(
        [sys.executable, "-c", LOAD, site], input=pickle.dumps(steps), cwd=tmp_path, capture_output=True
    )
    assert worker.returncode == 0, worker.stderr.decode()

    # An install stages what a checkout does.
    with zipfile.ZipFile(wheel) as first, zipfile.ZipFile(worker.stdout.decode().strip()) as second:
        assert {f.filename: f.CRC for f in first.filelist} == {f.filename: f.CRC for f in second.filelist}


def test_the_wheel_pins_this_machines_versions(tmp_path):
    (wheel,) = metadata.distributions(path=[str(build_wheel(tmp_path))])
    assert f"numba=={metadata.version('numba')}" in wheel.requires
    assert not [requirement for requirement in wheel.requires if "pytest" in requirement]


@pytest.mark.parametrize(("has_boto3", "condition"), [(True, ""), (False, '; extra == "aws"')])
def test_the_wheel_keeps_its_extras_and_requires_those_in_use(tmp_path, monkeypatch, has_boto3, condition):
    if not has_boto3:
        monkeypatch.setitem(sys.modules, "boto3", None)
    (wheel,) = metadata.distributions(path=[str(build_wheel(tmp_path))])
    beam = metadata.version("apache-beam")
    assert wheel.metadata.get_all("Provides-Extra") == ["aws", "gcp"]
    assert wheel.requires[-2:] == [f"apache-beam[aws]=={beam}{condition}", f"apache-beam[gcp]=={beam}"]


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [("readers-1.0.tar.gz", ["supergram", "readers"]), ("supergram-9-py3-none-any.whl", ["supergram"])],
)
def test_the_users_package_is_staged_after_ours_unless_it_is_ours(build, tmp_path, theirs, expected):
    (tmp_path / theirs).write_bytes(b"A package.")
    staged = build("--extra_package", tmp_path / theirs).options.view_as(SetupOptions).extra_packages
    assert [Path(package).name.partition("-")[0] for package in staged] == expected
    assert staged[-1] == str(tmp_path / theirs)


@pytest.mark.parametrize(
    "arguments",
    [
        ("--method", "cps2"),
        ("--scope", "document"),
        ("--method", "chi2", "--reference", "gs://bucket/general"),
    ],
)
def test_other_jobs_build(build, arguments):
    assert steps_of(build(*arguments))


def test_workers_are_one_process_with_a_thread_a_core(build):
    options = build().options.get_all_options()
    assert (options["machine_type"], options["number_of_worker_harness_threads"]) == ("n2-standard-4", 4)
    assert "no_use_multiple_sdk_containers" in options["experiments"]


def test_the_users_image_and_machine_are_kept(build):
    job = build("--sdk_container_image", "supergram:1", "--machine_type", "n2-highmem-32")
    options = job.options.get_all_options()
    assert (options["machine_type"], options["extra_packages"]) == ("n2-highmem-32", None)
    assert "no_use_multiple_sdk_containers" not in options["experiments"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["act.txt", "-o", "gs://bucket/out", *CLOUD], "act.txt: Dataflow's workers cannot reach"),
        (["gs://bucket/in", "-o", "out", *CLOUD], "out: Dataflow's workers cannot reach"),
        ([*PATHS, *CLOUD[:-2]], "needs --temp_location"),
        ([*PATHS, *CLOUD[:-1], "temp"], "gs://BUCKET/FOLDER"),
        ([*PATHS, "--dry_run"], "--dry_run is for"),
    ],
)
def test_wrong_calls(command, arguments, expected):
    status, _, messages = command("extract", *arguments)
    assert status == 2
    assert expected in messages


def test_the_missing_extra_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, apiclient.__name__, None)
    status, _, messages = command("extract", *PATHS, *CLOUD)
    assert status == 2
    assert "needs the gcp extra" in messages
