"""From s3:// to s3://, against moto on loopback."""

import gzip
import io
import json
import os
import socket
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import supergram
from pipeline.cli.opening import open_out
from supergram.model.folder_names import GENERATIONS, MANIFEST, MARKER
from supergram.model.schemas import SCHEMAS
from tests.conftest import ROOT, SAMPLE
from transforms.remote_files import files_for


@pytest.fixture
def corpus(bucket, tmp_path):
    """The same files in a local folder, and under in/."""
    text = SAMPLE.read_text(encoding="utf-8")
    table, archive = io.BytesIO(), io.BytesIO()
    pq.write_table(pa.table({"text": [text[:3000], text[3000:]]}), table)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("member.txt", text[1000:])
    for name, data in {
        "act.txt": text.encode(),
        "old [1]/act.txt": text[500:].encode(),
        "packed.txt.gz": gzip.compress(text[:-500].encode()),
        "rows.parquet": table.getvalue(),
        "bundle.zip": archive.getvalue(),
        "broken.pdf": b"%PDF-1.7 and no more",
        ".hidden/note.txt": b"Not an input.",
    }.items():
        (path := tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        bucket.put_object(Key=f"in/{name}", Body=data)
    bucket.put_object(Key="in/", Body=b"")  # As the console makes a folder.
    return tmp_path / "in"


def keys(bucket, prefix=""):
    return {item.key.removeprefix(prefix) for item in bucket.objects.filter(Prefix=prefix)}


def contents(result):
    tables = {name: result.table(name) for name in SCHEMAS}
    return {
        name: table.select([column for column in table.column_names if column != "source"]).to_pylist()
        for name, table in tables.items()
    }


def test_a_folder_then_a_glob_give_the_local_results(
    bucket, corpus, endpoint, command, tmp_path, monkeypatch
):
    root, out = f"s3://{bucket.name}", f"s3://{bucket.name}/out"
    for given, documents, flags in [("", 6, []), ("/**/*.txt", 2, ["--temp_location", f"{root}/temp"])]:
        with monkeypatch.context() as patch:
            patch.delenv("AWS_ENDPOINT_URL")  # The flag alone must reach every step.
            status, _, messages = command(
                "extract", f"{root}/in{given}", "-o", out, "--s3_endpoint_url", endpoint, *flags
            )
        assert status == 0, messages
        remote = open_out(out)
        assert remote.run["totals"]["documents"] == documents
        found = contents(remote)
        assert command("extract", f"{corpus}{given}", "-o", tmp_path / "out")[0] == 0
        assert found == contents(supergram.load(tmp_path / "out"))

        # Neither scratch nor an earlier generation is left.
        tables = json.load(bucket.Object(f"out/{MANIFEST}").get()["Body"])["tables"].values()
        files = {f"{table['path']}/{file}" for table in tables for file in table["files"]}
        (generation,) = {file.split("/")[1] for file in files}
        files |= {
            key for key in keys(bucket, "out/") if key.startswith(f"{GENERATIONS}/{generation}/tokens/")
        }
        assert keys(bucket, "out/") == files | {MARKER, MANIFEST, f"{GENERATIONS}/{generation}/{MANIFEST}"}
        assert not keys(bucket, "temp")

    # A new process has no pipeline, and only the environment to go by.
    shown = subprocess.run(
        [sys.executable, "-m", "pipeline", "show", out], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert shown.returncode == 0, shown.stderr
    assert found["terms"][0]["term"] in shown.stdout


def test_a_foreign_folder_is_refused(bucket, corpus, command):
    bucket.put_object(Key="out/thesis.txt", Body=b"Mine.")
    status, _, messages = command("extract", f"s3://{bucket.name}/in", "-o", f"s3://{bucket.name}/out")
    assert (status, keys(bucket, "out/")) == (2, {"thesis.txt"})
    assert "not empty" in messages


def test_what_is_missing_is_named(bucket, corpus, command):
    root = f"s3://{bucket.name}"
    for arguments, expected in [
        (("extract", f"{root}/absent", "-o", f"{root}/out"), "absent: no such file"),
        (("extract", f"{root}/in", "-o", "s3://absent/out"), "s3://absent/out"),
        (("show", f"{root}/absent"), f"{root}/absent"),
    ]:
        status, _, messages = command(*arguments)
        assert status
        assert expected in messages


@pytest.mark.parametrize(
    "pattern",
    ["*.txt", "**/*.txt", "old*", "old [[]1]/*", "old [1]/act.txt", "old [1]", "old [1]/", "a?t.*", "z*"],
)
def test_globs_match_as_on_a_disk(bucket, corpus, pattern):
    def matched(root):
        found = files_for(root).match(f"{root}/{pattern}")
        return {(file.path.removeprefix(root), file.size) for file in found if "/." not in file.path}

    assert matched(f"s3://{bucket.name}/in") == matched(str(corpus))


def test_a_stamp_follows_its_file(bucket):
    path, stamps = f"s3://{bucket.name}/a.txt", []
    for body in (b"one", b"three"):
        bucket.put_object(Key="a.txt", Body=body)
        (file,) = files_for(path).match(path)
        assert list(files_for(path).walk(f"s3://{bucket.name}")) == [file]
        stamps.append(file.stamp)
    assert stamps[0] != stamps[1]


def test_one_client_serves_every_call_and_two_downloads_at_once(bucket, monkeypatch):
    made, make = [], (session := pytest.importorskip("boto3").session.Session).client
    monkeypatch.setattr(session, "client", lambda *a, **k: made.append(1) or make(*a, **k))
    path, body = f"s3://{bucket.name}/large", os.urandom(17 << 20)  # More than Beam reads at a time.
    with files_for(path).create(path) as file:
        file.write(body)
    files_for(path).link(path, f"{path}-too")
    with files_for(path).open(path) as one, files_for(path).open(f"{path}-too") as other:
        assert (one.read(5), other.read(5)) == (body[:5], body[:5])
        assert one.read() == other.read() == body[5:]
    assert len(made) == 1


def test_missing_credentials_are_named_at_once(bucket, command, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    status, _, messages = command("show", f"s3://{bucket.name}/out")
    assert status == 1
    assert "Unable to locate credentials" in messages


def test_a_server_that_is_down_is_named_at_once(bucket, command, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
        status, _, messages = command("show", f"s3://{bucket.name}/out")
    assert status == 1
    assert "Could not connect" in messages
