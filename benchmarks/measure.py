"""Run one command in a child process, and say what it cost. Needs Linux or macOS."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True, slots=True)
class Cost:
    cpu_seconds: float
    """User and system time, with that of every process that the command waited for."""
    wall_seconds: float
    peak_bytes: int
    """The peak resident memory of the largest single process, not the sum of all."""


def measure(
    command: Sequence[str], *, environment: Mapping[str, str] | None = None, statuses: Sequence[int] = (0,)
) -> Cost:
    """Run `command` in the checkout, with `environment` added to ours. Exit with its output if it fails.

    Linux starts a child's peak memory at its parent's, so the calling process must stay small.
    """
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        with subprocess.Popen(
            command,
            cwd=CHECKOUT,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as child:
            # getrusage would give the peak of all our children so far; wait4 gives this one's.
            _, status, usage = os.wait4(child.pid, 0)
            wall_seconds = time.perf_counter() - started
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            output.seek(0)
            said = output.read().decode(errors="replace").rstrip()
            raise SystemExit(f"{shlex.join(command)} ended with status {child.returncode}:\n{said}")
    return Cost(usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss * BYTES_PER_RSS_UNIT)
