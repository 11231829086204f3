import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pytest

import supergram
from supergram.reading import limits
from tests.test_collections import read

TEXT = "".join(f"red fox {number}.\n" for number in range(500))
PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda d: pa.compress(d, "zstd", True),
}


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("extension", PACKERS)
def test_compression_in_several_streams(tmp_path, extension):
    packed = PACKERS[extension](TEXT.encode())
    name = f"A.TXT.{extension.upper()}"
    assert read(tmp_path / name, packed * 2) == ([(name, TEXT * 2)], [])
    assert read(tmp_path / name, packed[:-20]) == (
        [],
        ["it is cut short or damaged. Copy or download it again."],
    )


def test_a_file_that_was_unpacked_and_kept_its_name(tmp_path):
    assert read(tmp_path / "a.txt.gz", "red fox") == ([("a.txt.gz", "red fox")], [])


def test_each_member_of_a_zip_stands_alone(tmp_path):
    members = {
        "d/a.txt": "red",
        "b.jsonl.gz": gzip.compress(b'{"id": "r", "text": "blue"}'),
        "inner.zip": zipped({"c.txt": "green"}),
        "photo.png": b"\x89PNG",
        "__MACOSX/._a.txt": b"\0",
        "~$a.docx": b"\0",
    }
    assert read(tmp_path / "x.zip", zipped(members)) == (
        [("x.zip/d/a.txt", "red"), ("r", "blue"), ("x.zip/inner.zip/c.txt", "green")],
        [".png is not a format that Supergram reads. Save it as text, HTML, XML, PDF or DOCX."],
    )


def test_tar(tmp_path):
    (tmp_path / "a.txt").write_text("red")
    with tarfile.open(tmp_path / "x.tgz", "w:gz") as archive:
        archive.add(tmp_path / "a.txt", "./a.txt")
    assert read(tmp_path / "x.tgz") == ([("x.tgz/a.txt", "red")], [])


def test_an_encrypted_member(tmp_path):
    archive = bytearray(zipped({"a.txt": "red"}))
    archive[archive.index(b"PK\1\2") + 8] |= 1
    assert read(tmp_path / "x.zip", bytes(archive))[1] == [
        "it is encrypted. Unpack the archive with its password first."
    ]


def test_limits_of_size_and_nesting(tmp_path, monkeypatch):
    packed = b"red"
    for _ in range(5):
        packed = gzip.compress(packed)
    assert read(tmp_path / "a.gz", packed)[1] == ["it is packed more than 4 times over. Unpack it first."]
    monkeypatch.setattr(limits, "WHOLE_BYTES", 10**6)
    assert "over the limit of 1 MB" in read(tmp_path / "a.html.gz", gzip.compress(b"<p>a" * 10**6))[1][0]


def test_hidden_files_and_lock_files_are_skipped(tmp_path):
    for name in (".a.txt", "~$a.docx", "Thumbs.db", "Act No. 5"):
        (tmp_path / name).write_text("red")
    result = supergram.extract(supergram.read(tmp_path))
    assert (result.documents["document"].to_pylist(), len(result.rejected)) == (["Act No. 5"], 0)
