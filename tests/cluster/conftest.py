"""Job servers and worker processes on loopback. PRISM and FLINK_JAR say where the servers are."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.conftest import ROOT

_JAVA_OPENS = ("java.lang", "java.net", "java.nio", "java.util", "java.util.concurrent.atomic", "sun.nio.ch")
_FLINK_CONFIGURATION = """\
jobmanager.bind-host: localhost
taskmanager.bind-host: localhost
taskmanager.host: localhost
rest.bind-address: localhost
rest.bind-port: 0
taskmanager.memory.network.min: 256mb
taskmanager.memory.network.max: 256mb
taskmanager.memory.managed.size: 1gb
"""


@dataclass(frozen=True)
class Cluster:
    """Pass `flags` to a command that runs in ROOT, or to `PipelineOptions`."""

    name: str
    flags: list[str]
    _workers: Path

    def bundles(self):
        """How many bundles each worker of this test has begun, by process id."""
        return {int(file.name): len(file.read_text().splitlines()) for file in self._workers.iterdir()}

    def busy_workers(self):
        return {pid for pid, bundles in self.bundles().items() if bundles}


@pytest.fixture(params=["prism", "flink"])
def cluster(request):
    """Each job server in turn. Ask for `prism` or `flink` to get only that one."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def prism(tmp_path_factory):
    """Beam's Prism, with two worker processes for each job. It keeps its jobs, so each test has its own."""
    if not (program := os.environ.get("PRISM")):
        pytest.skip("needs Prism: run `make test-prism`, or set PRISM")
    folder = tmp_path_factory.mktemp("prism")
    command = [os.path.abspath(program), "-job_port=0", "-serve_http=false", "-log_kind=text"]
    with _serving(command, folder / "server.log", r"endpoint=(\S+:\d+)") as endpoint:
        flags = ["--runner=tests.cluster.two_workers.PortableRunner", f"--job_endpoint={endpoint}"]
        with _with_workers("prism", flags, folder) as cluster:
            yield cluster


@pytest.fixture
def flink(flink_endpoint, tmp_path_factory):
    flags = ["--runner=PortableRunner", f"--job_endpoint={flink_endpoint}"]
    flags += ["--parallelism=2", "--sdk_worker_parallelism=2"]
    with _with_workers("flink", flags, tmp_path_factory.mktemp("flink-workers")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def flink_endpoint(tmp_path_factory):
    """Beam's Flink job server, with an embedded cluster."""
    if not (jar := os.environ.get("FLINK_JAR")):
        pytest.skip("needs Flink's job server: run `make test-flink`, or set FLINK_JAR")
    folder = tmp_path_factory.mktemp("flink")
    (folder / "config.yaml").write_text(_FLINK_CONFIGURATION)
    command = [
        "java",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _JAVA_OPENS),
        f"-Djava.io.tmpdir={folder}",
        *("-jar", os.path.abspath(jar)),
        *("--flink-master", "[local]", "--flink-conf-dir", folder, "--artifacts-dir", folder / "artifacts"),
        *("--job-host", "localhost", "--job-port", "0", "--artifact-port", "0", "--expansion-port", "0"),
    ]
    with _serving(command, folder / "server.log", r"JobService started on (\S+:\d+)") as endpoint:
        yield endpoint


@contextmanager
def _with_workers(name, flags, folder):
    (workers := folder / "workers").mkdir()
    worker = shlex.join([sys.executable, "-m", "tests.cluster.worker", str(workers)])
    (program := folder / "worker").write_text(f'#!/bin/sh\nexec {worker} "$@"\n')
    program.chmod(0o755)
    command = [sys.executable, "-m", "tests.cluster.worker_pool", program]
    with _serving(command, folder / "pool.log", r"Pool started on (\S+:\d+)") as pool:
        yield Cluster(name, [*flags, "--environment_type=EXTERNAL", f"--environment_config={pool}"], workers)


@contextmanager
def _serving(command, log, announcement):
    """The address that a server announces. It runs in another folder than the launcher, as on a cluster."""
    with log.open("w") as output:
        server = subprocess.Popen(
            command,
            cwd=log.parent,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 300
        while not (up := re.search(rf"{announcement}\s", log.read_text(errors="replace"))):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"The server did not start:\n{log.read_text(errors='replace')[-4000:]}")
            time.sleep(0.1)
        yield up[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)  # With the workers that it started.
        server.wait()
