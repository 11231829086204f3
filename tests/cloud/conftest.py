import os
import secrets
import socket

import pytest
from apache_beam.io.filesystems import FileSystems

NEEDS_EXTRA = "needs the cloud-test extra: make test-cloud"


@pytest.fixture
def allow_only(monkeypatch):
    """Refuses every look-up and connection but those to the given hosts, and fails the test after any."""
    allowed, refused = set(), []

    def guard(owner, name, host_of):
        real = getattr(owner, name)

        def guarded(*arguments, **options):
            if (host := host_of(*arguments)) not in allowed:
                refused.append(host)
                pytest.fail(f"{name} {host}")  # Not an Exception, so no client retries it.
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, guarded)

    for name in ("connect", "connect_ex"):
        guard(socket.socket, name, lambda _, address: address[0])
    for name in ("getaddrinfo", "gethostbyname"):
        guard(socket, name, lambda host, *_: host)
    yield lambda *hosts: allowed.update(hosts)
    assert not refused


@pytest.fixture(scope="session")
def endpoint():
    moto = pytest.importorskip("moto.server", reason=NEEDS_EXTRA)
    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def bucket(endpoint, allow_only, monkeypatch):
    allow_only("127.0.0.1")
    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name, value in {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_ENDPOINT_URL": endpoint,
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(FileSystems, "_pipeline_options", None)
    session = pytest.importorskip("boto3").Session()
    return session.resource("s3").create_bucket(Bucket=f"test-{secrets.token_hex(4)}")
