"""A job server gives the tables that the library gives."""

import os
import subprocess
import sys

import pytest

import supergram
from supergram.model.settings import DEFAULT_METHOD
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables

pytestmark = pytest.mark.parametrize("method", ["cps2", DEFAULT_METHOD])


@pytest.fixture(params=["sample", "canada"])
def corpus(request, tmp_path):
    """An input, and a batch size that makes several batches of it."""
    if request.param == "canada":
        if os.environ.get("SUPERGRAM_FULL") != "1":
            pytest.skip("slow: set SUPERGRAM_FULL=1")
        return request.getfixturevalue("data") / "canada/acts-en.jsonl.gz", 1 << 20
    folder = tmp_path / "acts"
    folder.mkdir()
    lines = SAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)
    for number in range(6):
        (folder / f"act-{number}.txt").write_text("".join(lines[number * 15 :]), encoding="utf-8")
    return folder, 16_000


def test_tables_equal_the_librarys(cluster, corpus, method, tmp_path):
    (path, batch_size), out = corpus, tmp_path / "out"
    arguments = ["extract", path, "-o", out, "--method", method, "--batch-size", batch_size, *cluster.flags]
    command = [sys.executable, "-m", "pipeline", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stderr[-4000:]
    expected = supergram.extract(supergram.read(path), method=method, batch_size=batch_size)
    assert len(expected.terms)
    assert_same_tables(supergram.load(out), expected)
    assert len(cluster.busy_workers()) == 2
