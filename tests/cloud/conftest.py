import socket

import pytest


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
