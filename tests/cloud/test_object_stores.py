"""S3 and GCS act like a disk, also when they fail."""

import gc
from contextlib import contextmanager

import pytest
from apache_beam.io.aws.clients.s3.messages import S3ClientError
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from pipeline.cli.opening import open_out
from supergram.model.folder_names import GENERATIONS, is_generation
from tests.cloud.conftest import NEEDS_EXTRA
from transforms.remote_files import BeamFiles

FILES = BeamFiles()
_S3_CALLS = {
    "read": "get_range",
    "write": "complete_multipart_upload",
    "copy": "copy",
    "delete": "delete_batch",
    "list": "list",
}


@pytest.fixture
def gcs(allow_only, monkeypatch):
    fake = pytest.importorskip("tests.cloud.fake_gcs", reason=NEEDS_EXTRA).FakeGcs()
    monkeypatch.setattr("google.auth.default", lambda *_, **__: pytest.fail("looked for credentials"))
    monkeypatch.setattr("apache_beam.io.gcp.gcsio.create_storage_client", lambda *_: fake.client())
    monkeypatch.setattr(FileSystems, "_pipeline_options", PipelineOptions([]))
    return fake


@pytest.fixture(params=["s3", "gs"])
def root(request):
    if request.param == "s3":
        return f"s3://{request.getfixturevalue('bucket').name}"
    request.getfixturevalue("gcs")
    return "gs://bucket"


@pytest.fixture
def refusing(root, request):
    def deny(*_):
        raise S3ClientError("Status 403", 403)

    @contextmanager
    def refuse(kind):
        with pytest.MonkeyPatch.context() as patch:
            if root.startswith("gs"):
                patch.setattr(request.getfixturevalue("gcs"), "refused", {kind})
            else:
                patch.setattr(f"apache_beam.io.aws.clients.s3.boto3_client.Client.{_S3_CALLS[kind]}", deny)
            yield

    return refuse


def write(path, data=b"A red fox."):
    with FILES.create(path) as file:
        file.write(data)


def read(path):
    with FILES.open(path) as file:
        return file.read()


ACTIONS = {
    "read": read,
    "write": write,
    "copy": lambda path: FILES.link(path, f"{path}-too"),
    "delete": FILES.remove,
    "list": FILES.names,
}


@pytest.mark.parametrize("kind", ACTIONS)
def test_a_refusal_is_an_os_error_that_names_the_path(root, refusing, kind):
    write(path := f"{root}/a.txt")
    with refusing(kind), pytest.raises(OSError, match="403") as caught:
        ACTIONS[kind](path)
    assert (type(caught.value), caught.value.filename) == (OSError, path)


def test_what_is_missing_is_not_found(root):
    for action, path in [(FILES.open, f"{root}/a"), (ACTIONS["copy"], f"{root}/a"), (write, f"{root}-not/a")]:
        with pytest.raises(FileNotFoundError) as caught:
            action(path)
        assert caught.value.filename == path
    FILES.remove(f"{root}/a")


def test_a_failed_upload_is_not_published_later(gcs):
    gcs.refused = {"begin"}
    with pytest.raises(OSError, match="403") as caught:
        write("gs://bucket/manifest.json")
    gcs.refused = set()
    del caught
    gc.collect()
    assert not gcs.objects


def test_gcs_gives_up_an_interrupted_upload(gcs):
    with pytest.raises(KeyboardInterrupt), FILES.create("gs://bucket/manifest.json"):
        raise KeyboardInterrupt
    assert not gcs.objects


def test_gcs_fails_in_the_middle_of_a_large_write(gcs):
    gcs.refused = {"write"}
    with pytest.raises(OSError, match="403"):
        write("gs://bucket/large", bytes(17 << 20))


def test_gcs_deletes_a_hundred_paths_at_a_time(gcs):
    gcs.objects = {f"scratch/{number}": b"1" for number in range(250)} | {"scratch-too": b"1"}
    FILES.remove("gs://bucket/scratch")
    assert (list(gcs.objects), gcs.batches) == (["scratch-too"], 3)


def test_brackets_are_part_of_a_name(root):
    folder, other = f"{root}/inbox [2027]", f"{root}/inbox 2/a.txt"  # As a glob, one would match the other.
    write(path := f"{folder}/a.txt")
    write(other)
    assert FILES.is_folder(folder)
    assert FILES.names(folder) == {"a.txt"}
    for listing in (FILES.walk(folder), FILES.match(folder), FILES.match(path)):
        assert [file.path for file in listing] == [path]
    FILES.remove(folder)
    assert [file.path for file in FILES.walk(root)] == [other]


def test_a_file_is_read_by_line_and_from_any_place(root):
    write(path := f"{root}/a.txt", b"one\ntwo\nthree\n")
    with FILES.open(path) as file:
        assert (file.readline(), file.tell()) == (b"one\n", 4)
        assert (file.seek(-6, 2), list(file)) == (8, [b"three\n"])
        assert (file.seek(4), file.read(3)) == (4, b"two")


def test_updates_keep_what_is_stored_and_only_one_generation(root, command):
    feed, out = f"{root}/inbox [2027]", f"{root}/out [new]"
    for name in ("a", "b"):
        write(f"{feed}/{name}.txt", f"A red fox. The red fox, {name}.".encode())
        status, _, messages = command("update", feed, "-o", out, "--method", "cps2")
        assert status == 0, messages
    assert open_out(out).terms["frequency"].to_pylist() == [4]
    assert "Nothing new" in command("update", feed, "-o", out)[2]
    assert sum(map(is_generation, FILES.names(f"{out}/{GENERATIONS}"))) == 1


def test_a_failed_copy_fails_the_update_and_the_last_result_stays(root, refusing, command):
    update = ("update", f"{root}/feed", "-o", f"{root}/out", "--method", "cps2")
    write(f"{root}/feed/a.txt", b"A red fox. The red fox, a.")
    assert command(*update)[0] == 0
    before = list(FILES.walk(f"{root}/out"))
    write(f"{root}/feed/b.txt", b"A red fox. The red fox, b.")
    with refusing("copy"):
        status, _, messages = command(*update)
    assert (status, "403" in messages) == (1, True)
    assert list(FILES.walk(f"{root}/out")) == before
