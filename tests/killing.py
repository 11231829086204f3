"""Forks each run from one warm process, so that the kills fall in the work and not in the imports."""

import os
import random
import signal
import sys
import time
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq

import pipeline.jobs.update_job  # noqa: F401
import supergram
from pipeline.cli import main
from supergram.store.folder import ResultFolder
from tests.tables import by_term, rows


def run(folder, command, moment=None, in_commit=False):
    """Whether the run was killed, at the moment counted from its start or from that of its commit."""
    if not (child := os.fork()):
        original = ResultFolder.commit

        def arm():
            signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
            signal.setitimer(signal.ITIMER_REAL, moment)

        if moment and in_commit:
            ResultFolder.commit = lambda *arguments: (arm(), original(*arguments))
        elif moment:
            arm()
        os._exit(main([command, f"{folder}/in", "-o", f"{folder}/out", "--method", "cps2", "--quiet"]))
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), status
    return bool(status)


def frequency_in(out):
    """The term's frequency, after checking that every table, however it is read, agrees."""
    if not (child := os.fork()):  # Arrow's threads must not exist in the process that forks.
        result = supergram.load(out)
        count = by_term(result)["red fox"]
        plain = [pq.read_table(out / name) for name in ("terms", "occurrences", "documents")]
        seen = [
            rows(plain[0], "frequency")[0],
            len(plain[1]),
            "".join(rows(plain[2], "text")).count("red fox"),
        ]
        os._exit(count if seen == [count] * 3 and len(result.occurrences) == count else 0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def kill_runs(folder, wanted):
    chance, outcomes = random.Random(7), Counter()
    (folder / "in").mkdir()
    (folder / "in/a.txt").write_text("red fox. " * 2)
    supergram.extract("red fox. red fox.", method="cps2")  # Loads the kernels.
    started = time.monotonic()
    run(folder, "extract")
    seconds, old = time.monotonic() - started, 2
    while outcomes.total() < wanted:
        new = 3 + (old - 2) % 50
        (folder / "in/b.txt").write_text("A red fox. " * (new - 2))
        in_commit = chance.random() < 0.5
        moment = chance.uniform(1e-4, 0.03 if in_commit else seconds)
        was_killed = run(folder, chance.choice(["extract", "update"]), moment, in_commit)
        found = frequency_in(folder / "out")
        assert found in ((old, new) if was_killed else (new,)), (found, old, new)
        outcomes["new" if found == new else "old"] += was_killed
        old = found
    assert not run(folder, "update")
    assert frequency_in(folder / "out") == new
    print(f"{outcomes.total()} killed, leaving {dict(outcomes)}")


if __name__ == "__main__":
    kill_runs(Path(sys.argv[1]), int(sys.argv[2]))
