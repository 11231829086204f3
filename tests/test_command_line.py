import gzip
import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

import supergram
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables, by_term, rows

CPS2 = ("--method", "cps2")


def test_extract_writes_the_library_s_tables_and_only_a_summary(tmp_path):
    arguments = [sys.executable, "-m", "pipeline", "extract", SAMPLE, "-o", tmp_path / "out", *CPS2]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT, check=True)
    lines = [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]
    assert (done.stdout, len(lines)) == ("", 12)
    assert lines[0].startswith("79 terms from 1 document (1,863 words)")
    expected = supergram.extract(supergram.read(SAMPLE), method="cps2")
    assert_same_tables(supergram.load(tmp_path / "out"), expected)
    assert pq.read_table(tmp_path / "out/occurrences").equals(expected.occurrences)
    assert json.loads((tmp_path / "out/run.json").read_text())["threshold"] == 2


def test_help_imports_neither_beam_nor_numba():
    arguments = [sys.executable, "-X", "importtime", "-m", "pipeline", "extract", "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT, check=True)
    assert "--min-frequency" in done.stdout
    assert "apache_beam" not in done.stderr
    assert "numba" not in done.stderr


def test_folders_globs_and_json_lines(tmp_path, command):
    (tmp_path / "in/sub").mkdir(parents=True)
    (tmp_path / "in/sub/a.txt").write_text("red fox")
    (tmp_path / "in/.hidden.txt").write_text("a red fox")
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(b'{"id": 7, "text": "Red fox"}\n\n{"text": "fox"}'))
    for _ in range(2):  # The second run must not read the first's result.
        inputs = (tmp_path / "in", tmp_path / "*.gz", tmp_path / "in/sub/../sub/a.txt")
        assert command("extract", *inputs[:2], "-o", tmp_path / "in/out", *CPS2)[0] == 0
    result = supergram.load(tmp_path / "in/out")
    assert rows(result.documents, "document", "words") == [("7", 2), ("b.jsonl.gz:3", 1), ("sub/a.txt", 2)]
    assert rows(result.terms, "term", "documents") == [("red fox", 2)]
    assert len(result.rejected) == 0
    assert len(list(supergram.read(inputs[0], inputs[2]))) == 1


def test_bad_documents_are_rejected_and_the_run_goes_on(tmp_path, command):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text("")
    (folder / "b.txt").write_bytes(bytes(range(256)) * 9)
    (folder / "c.jsonl").write_text(
        '{"text": "red fox. red fox \\ud800"}\n{"text": \n{"id": "x", "text": ""}\n'
    )
    (folder / "d.txt.gz").write_bytes(gzip.compress(b"red fox. " * 99)[:-9])
    (folder / "e.txt").symlink_to("nowhere")
    status, _, messages = command("extract", folder, "-o", tmp_path / "out", *CPS2)
    result = supergram.load(tmp_path / "out")
    assert (status, by_term(result)) == (0, {"red fox": 2})
    assert "6 rejected" in messages
    assert [
        (source[len(str(folder)) + 1 :], why) for source, why in rows(result.rejected, "source", "reason")
    ] == [
        ("a.txt", "it is empty."),
        ("b.txt", "it holds binary data, not text. Save it as text, or under its true extension."),
        ("c.jsonl", "line 2 is not valid JSON: Expecting value."),
        ("c.jsonl", "record x is empty."),
        ("d.txt.gz", "it is cut short or damaged. Copy or download it again."),
        ("e.txt", "it cannot be read: No such file or directory."),
    ]
    status, _, messages = command("extract", folder, "-o", tmp_path / "out", "--max-rejected", "50%")
    assert (status, "6 of 7 documents were rejected" in messages) == (1, True)
    assert supergram.load(tmp_path / "out").run == result.run


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.txt"], 2, "missing.txt: no such file or folder."),
        (["empty.txt"], 1, "No readable document."),
        ([SAMPLE, "--method", "magic"], 2, "Unknown method 'magic'"),
        ([SAMPLE, "--min-frequency", "0"], 2, "--min-frequency must be a whole number of 1 or more"),
        ([SAMPLE, "--min-frequncy", "3"], 2, "unrecognized arguments: --min-frequncy"),
        ([SAMPLE, "--stop-words", "none.txt"], 2, "none.txt: No such file or directory."),
        ([SAMPLE, "--runner", "Nowhere"], 2, "--runner Nowhere"),
        ([SAMPLE, "--direct_num_workers", "x"], 2, "invalid int value"),
    ],
)
def test_a_wrong_call_gets_one_line(tmp_path, monkeypatch, command, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").touch()
    done = command("extract", *arguments, "-o", "out")
    assert (done[0], done[2].count("\n")) == (status, 1)
    assert message in done[2]


def test_no_terms_is_explained(tmp_path, command):
    (tmp_path / "a.txt").write_text("Word")
    status, _, messages = command(
        "extract", "--runner", "DirectRunner", tmp_path / "a.txt", "-o", tmp_path / "o", *CPS2
    )
    assert status == 0
    assert "no candidate in the 1 word reaches the threshold of 2 occurrences" in messages
    assert pq.read_table(tmp_path / "o/terms").num_rows == 0


def test_show(tmp_path, command):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "The Red Fox ran\x1b[2J.\nA red fox."}))
    command("extract", tmp_path / "a.jsonl", "-o", tmp_path / "out", *CPS2)
    assert command("show", tmp_path / "out")[1].splitlines() == [
        "rank  term     kind   frequency  documents  score",
        "   1  red fox  ngram          2          1  1.000",
    ]
    assert "The [Red Fox] ran [2J.\n" in command("show", tmp_path / "out", "RED fox")[1]
    assert command("show", tmp_path / "out", "fox")[::2] == (
        1,
        'supergram: "fox" is not a term here. Nearest: red fox.\n',
    )
    assert "no Supergram result here" in command("show", tmp_path)[2]
