"""Job servers on loopback, each started once for all the tests."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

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


@pytest.fixture(scope="session", params=["flink", "stand_in"])
def job_flags(request):
    """Beam's flags for a run on each of the job servers, with the workers in the submitting process."""
    endpoint = request.getfixturevalue(f"{request.param}_endpoint")
    return ["--runner", "PortableRunner", "--job_endpoint", endpoint, "--environment_type", "LOOPBACK"]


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
    with _serving(command, folder) as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
def stand_in_endpoint(tmp_path_factory):
    """Beam's job server in Python. It speaks the same protocol, needs no Java, and is not Flink."""
    command = [sys.executable, Path(__file__).with_name("stand_in.py")]
    with _serving(command, tmp_path_factory.mktemp("stand-in")) as endpoint:
        yield endpoint


@contextmanager
def _serving(command, folder):
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + 300
        while not (up := re.search(r"JobService started on (\S+:\d+)\s", log.read_text(errors="replace"))):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"The job server did not start:\n{log.read_text(errors='replace')[-4000:]}")
            time.sleep(0.1)
        yield up[1]
    finally:
        server.kill()
        server.wait()
