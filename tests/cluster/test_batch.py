"""A job server with two worker processes gives the tables that one machine gives."""

import os
import subprocess
import sys

import pytest

import supergram
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables

LINES = SAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)
SMALL_BATCHES = ("--batch-size", 16_000)


@pytest.fixture
def acts(tmp_path):
    (folder := tmp_path / "acts").mkdir()
    for number in range(6):
        (folder / f"act-{number}.txt").write_text("".join(LINES[number * 15 :]), encoding="utf-8")
    return folder


def run_on(cluster, *arguments):
    command = [sys.executable, "-m", "pipeline", *map(str, arguments), *cluster.flags]
    earlier = cluster.busy_workers()
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stderr[-4000:]
    assert len(cluster.busy_workers() - earlier) >= 2


def assert_library_gives(out, path, but=(), **options):
    expected = supergram.extract(supergram.read(path), **options)
    assert len(expected.terms)
    assert_same_tables(supergram.load(out), expected, but)


@pytest.mark.parametrize(
    ("method", "scope"), [("cps2", "corpus"), ("blend", "corpus"), ("blend", "document")]
)
def test_tables_equal_the_librarys(cluster, acts, method, scope, tmp_path):
    out = tmp_path / "out"
    run_on(cluster, "extract", acts, "-o", out, "--method", method, "--scope", scope, *SMALL_BATCHES)
    assert_library_gives(out, acts, method=method, scope=scope)


def test_a_reference_reaches_the_workers(cluster, acts, tmp_path):
    out, general = tmp_path / "out", tmp_path / "general.txt"
    general.write_text("A community library may lend a book. " * 20 + "".join(LINES[:20]), encoding="utf-8")
    run_on(cluster, "extract", acts, "-o", out, "--method", "chi2", "--reference", general, *SMALL_BATCHES)
    assert_library_gives(out, acts, method="chi2", reference=general)
    assert max(supergram.load(out).terms["score"].to_pylist()) > 0


def test_an_update_gives_the_tables_of_a_fresh_extraction(cluster, acts, command, tmp_path):
    out = tmp_path / "out"
    assert command("update", acts, "-o", out, *SMALL_BATCHES)[0] == 0
    (acts / "act-1.txt").write_text("".join(LINES[:70]), encoding="utf-8")
    (acts / "act-6.txt").write_text("".join(LINES[30:110]), encoding="utf-8")
    run_on(cluster, "update", acts, "-o", out)
    assert_library_gives(out, acts, but=["changes"])


@pytest.mark.skipif(os.environ.get("SUPERGRAM_FULL") != "1", reason="slow: set SUPERGRAM_FULL=1")
@pytest.mark.parametrize("method", ["cps2", "blend"])
def test_the_canadian_acts_give_the_local_tables(cluster, data, command, method, tmp_path):
    extract = ("extract", data / "canada/acts-en.jsonl.gz", "--method", method, "-o")
    run_on(cluster, *extract, tmp_path / "cluster")
    assert command(*extract, tmp_path / "local")[0] == 0
    local = supergram.load(tmp_path / "local")
    assert len(local.terms) > 1000
    assert_same_tables(supergram.load(tmp_path / "cluster"), local)
