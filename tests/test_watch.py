import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

import supergram
from pipeline.jobs.watch_job import Watcher
from pipeline.runners.beam_options import make_pipeline
from supergram.store import window_folders
from supergram.store.window_folders import WindowWriter
from tests.conftest import ROOT
from tests.tables import by_term, rows
from transforms.writing import result_folder


@pytest.fixture
def start(tmp_path):
    (tmp_path / "in").mkdir()
    folder = result_folder(str(tmp_path / "out"))
    return partial(Watcher, partial(make_pipeline, [], 1), str(tmp_path / "in"), folder, {"method": "cps2"})


def close(watcher, second):
    watcher.look()
    watcher.close_window(second)


def windows(tmp_path):
    return {
        path.name: rows(supergram.load(path).documents, "document") for path in tmp_path.glob("out/windows/*")
    }


def test_each_window_has_its_terms_and_the_corpus_stays_current(tmp_path, start):
    watcher = start()
    close(watcher, 0)
    (tmp_path / "in/a.txt").write_text("red fox. red fox.")
    close(watcher, 2)
    close(watcher, 4)
    (tmp_path / "in/b.txt").write_text("grey owl. grey owl. red fox.")
    close(start(), 6)
    assert windows(tmp_path) == {"19700101T000002Z": ["a.txt"], "19700101T000006Z": ["b.txt"]}
    assert by_term(supergram.load(tmp_path / "out/windows/19700101T000006Z")) == {"grey owl": 2}
    assert by_term(supergram.load(tmp_path / "out")) == {"red fox": 3, "grey owl": 2}


def test_a_clock_that_was_set_back_replaces_no_window(tmp_path, start):
    for name in ("a.txt", "b.txt"):
        (tmp_path / "in" / name).write_text(f"red fox. red fox. {name}")
        close(start(), 2)
    assert windows(tmp_path) == {"19700101T000002Z": ["a.txt"], "19700101T000002Z-2": ["b.txt"]}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a file is open for writing")
def test_a_file_that_is_being_copied_waits(tmp_path, start):
    watcher = start()
    with open(tmp_path / "in/a.txt", "w") as file:
        print("red fox. red", file=file, end="", flush=True)
        close(watcher, 0)
        file.write(" fox.")
    watcher.close_window(2)
    assert windows(tmp_path) == {}
    watcher.close_window(4)
    assert by_term(supergram.load(tmp_path / "out")) == {"red fox": 2}


@pytest.mark.parametrize("step", [(WindowWriter, "write"), (window_folders, "totals_of"), (os, "rename")])
def test_a_crash_after_the_commit_loses_and_repeats_nothing(tmp_path, start, monkeypatch, step):
    (tmp_path / "in/a.txt").write_text("red fox. red fox.")
    with monkeypatch.context() as patch:
        patch.setattr(*step, lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            close(start(), 0)
    close(start(), 2)
    assert windows(tmp_path) == {"19700101T000000Z": ["a.txt"]}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_runs_until_it_is_stopped(tmp_path, start, stop):
    (tmp_path / "in/a.txt").write_text("red fox. red fox.")
    arguments = ["watch", tmp_path / "in", "-o", tmp_path / "out", "--window", "1s", "--method", "cps2"]
    with subprocess.Popen(
        [sys.executable, "-m", "pipeline", *arguments], cwd=ROOT, stderr=subprocess.PIPE
    ) as job:
        for _ in range(1200):
            if (tmp_path / "out/windows").exists() or job.poll() is not None:
                break
            time.sleep(0.1)
        job.send_signal(stop)
        assert b"Traceback" not in job.communicate(timeout=60)[1]
    assert (job.returncode, list(windows(tmp_path).values())) == (0, [["a.txt"]])
