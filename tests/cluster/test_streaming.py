"""`watch` on a job server while files arrive. SUPERGRAM_WATCH_SECONDS says for how long."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count

import apache_beam as beam
import pyarrow.parquet as pq
from apache_beam.options.pipeline_options import PipelineOptions

import supergram
from supergram.reading.document import Document
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables, rows
from tests.test_streaming import FIRST, SECOND, events, ids
from transforms import WindowDocuments, WriteWindows

SECONDS = float(os.environ.get("SUPERGRAM_WATCH_SECONDS", "12"))
LINES = SAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)


@contextmanager
def watching(inbox, out, log, *flags):
    command = [sys.executable, "-m", "pipeline", "watch", inbox, "-o", out, *flags]
    with log.open("w") as output, subprocess.Popen(command, cwd=ROOT, stderr=output) as job:
        try:
            yield job
        finally:
            job.kill()


def arrive(inbox, number):
    """Writes a text, or adds a record to a collection, and returns its id."""
    text = f"Act No {number}\n" + "".join(LINES[number * 7 % 60 :][:40])
    if number % 4:
        (inbox / f"{number}.txt").write_text(text, encoding="utf-8")
        return f"{number}.txt"
    with open(inbox / "feed.jsonl", "a", encoding="utf-8") as feed:
        print(json.dumps({"id": f"record-{number}", "text": text}), file=feed)
    return f"record-{number}"


def written(out):
    """In how many windows each document is."""
    windows = [window for window in out.glob("windows/*") if (window / "run.json").exists()]
    return Counter(name for window in windows for name in ids(window))


def test_every_document_is_in_one_window_and_update_gives_the_tables_of_extract(cluster, tmp_path, command):
    inbox, out, log = tmp_path / "inbox [2027]", tmp_path / "out", tmp_path / "log"
    inbox.mkdir()
    numbers = count()
    expected = Counter(arrive(inbox, next(numbers)) for _ in range(12))
    flags = ["--window", "8s", "--allowed-lateness", "4s", "--batch-size", "16000", *cluster.flags]
    with watching(inbox, out, log, *flags) as job:

        def wait_for(condition):
            deadline = time.monotonic() + 300
            while not condition():
                assert job.poll() is None, log.read_text()[-4000:]
                assert time.monotonic() < deadline, expected - written(out)
                time.sleep(1)

        wait_for(lambda: written(out).keys() == expected.keys())
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            expected[arrive(inbox, next(numbers))] += 1
            time.sleep(1.5)
        wait_for(lambda: written(out).keys() == expected.keys())
        wait_for(lambda: not list(out.glob("scratch/*/*")))
    assert written(out) == expected
    assert len(list(out.glob("windows/*"))) > 1
    for window in out.glob("windows/*"):
        own = supergram.load(window)
        documents = [Document(*row) for row in rows(own.documents, "text", "id", "source", "title")]
        assert_same_tables(own, supergram.extract(documents, batch_size=16000), but=["documents"])
    assert len(cluster.busy_workers()) == 2
    assert command("update", "-o", out)[0] == 0
    assert command("extract", inbox, "-o", tmp_path / "fresh", "--batch-size", "16000")[0] == 0
    assert_same_tables(supergram.load(out), supergram.load(tmp_path / "fresh"))


def test_late_documents_join_their_window_until_it_expires(cluster, tmp_path):
    steps = ((1, "a"), (61, "b"), 70, (2, "c"), 80, 100, (3, "d"), 10**9, (62, "e"))
    flags = [*cluster.flags, "--streaming", f"--temp_location={tmp_path}/scratch"]
    with beam.Pipeline(options=PipelineOptions(flags)) as pipeline:
        (
            pipeline
            | events(*steps)
            | WindowDocuments(60, allowed_lateness=30)
            | WriteWindows(tmp_path / "out", language="en")
        )
    windows = {window.name: ids(window) for window in (tmp_path / "out/windows").iterdir()}
    assert windows == {FIRST: ["a", "c"], SECOND: ["b"]}
    assert sorted(pq.read_table(tmp_path / "out/late")["id"].to_pylist()) == ["d", "e"]
    assert not list(tmp_path.glob("scratch/*/*"))
