"""A stored text may be the only copy."""

import errno
import io
import json
import os
import shutil
import zipfile

import apache_beam as beam
import pyarrow.parquet as pq
import pytest

import supergram
from supergram.files.systems import LocalFiles
from tests.conftest import SAMPLE
from tests.tables import by_term, local_pipeline, rows
from transforms import ExtractTerms, ReadDocuments, WriteTables

LINES = SAMPLE.read_text(encoding="utf-8").splitlines()
A, B, C, D = ("\n".join(LINES[at : at + 30]) for at in range(0, 120, 30))
ERROR_PAGE = "<html><body><h1>503 Service Unavailable</h1><p>Please try again later.</p></body></html>"
CPS2 = ("--method", "cps2")


@pytest.fixture
def kept(archive):
    """Its file a.txt is gone."""
    archive.put("a.txt", A)
    archive.update(*CPS2)
    (archive.inbox / "a.txt").unlink()
    archive.put("b.txt", B)
    return archive


def drop_links(out, *names):
    for link in [out / name for name in names] or [path for path in out.iterdir() if path.is_symlink()]:
        link.unlink()


@pytest.mark.parametrize("names", [["current"], ["run.json"], ["terms"], []])
def test_lost_links_are_restored(kept, names):
    drop_links(kept.out, *names)
    assert kept.texts == {"a.txt": A}
    assert "only copy of a.txt" in kept.extract(status=1)
    assert len(pq.read_table(kept.out / "terms"))
    drop_links(kept.out, *names)
    kept.update()
    assert (kept.texts, len(kept.generations)) == ({"a.txt": A, "b.txt": B}, 1)


@pytest.mark.parametrize("manifest", [None, "", "[]", '{"format_version": 1}'])
@pytest.mark.parametrize("has_links", [True, False])
def test_without_its_manifest_a_generation_is_named_and_never_removed(kept, manifest, has_links):
    (old,) = kept.generations
    (old / "run.json").unlink() if manifest is None else (old / "run.json").write_text(manifest)
    if not has_links:
        drop_links(kept.out)
    for run in (kept.update, kept.extract):
        assert "run.json: " in run(status=1)
    assert f"{old}: not part of the result" in kept.extract("--force", "--quiet")
    kept.put("c.txt", C)
    kept.update()
    assert rows(pq.read_table(old / "documents"), "text") == [A]


def test_of_two_unrelated_generations_neither_is_guessed(kept, tmp_path, command):
    command("extract", SAMPLE, "-o", tmp_path / "other", *CPS2)
    shutil.copytree(tmp_path / "other/generations", kept.out / "generations", dirs_exist_ok=True)
    drop_links(kept.out)
    assert "may be any of" in kept.update(status=1)
    assert len(kept.generations) == 2


def test_extract_keeps_the_only_copy_unless_forced(kept):
    assert f"only copy of a.txt, since {kept.inbox / 'a.txt'} no longer exists" in kept.extract(status=1)
    kept.put("a.txt", "")
    assert "no longer holds it, or cannot be read" in kept.extract(status=1)
    kept.put("a.txt", A[:100])
    kept.extract(status=1)
    assert kept.texts == {"a.txt": A}
    kept.extract("--force")
    assert kept.texts == {"a.txt": A[:100], "b.txt": B}


def test_extract_replaces_what_its_files_still_hold_or_have_replaced(archive, command):
    archive.put("a.txt", A)
    archive.put("one.jsonl", B, C)
    archive.extract(*CPS2)
    archive.put("a.txt", D)
    archive.put("one.jsonl", B)
    archive.inbox = archive.inbox.rename(archive.inbox.with_name("moved"))
    archive.extract(*CPS2)
    assert archive.texts == {"a.txt": D, "r0": B}
    os.utime(archive.inbox / "a.txt")
    assert command("extract", SAMPLE, "-o", archive.out, *CPS2)[0] == 0


def test_extract_keeps_a_record_that_only_an_archive_still_has(archive):
    archive.put("one.jsonl", A, B)
    archive.update(*CPS2)
    archive.put("one.jsonl", A)
    assert "only copy of r1" in archive.extract(status=1)


def test_write_tables_has_the_same_guard(kept):
    def write(source, **options):
        with local_pipeline() as pipeline:
            pipeline | source | ExtractTerms(method="cps2") | WriteTables(kept.out, **options)

    with pytest.raises(Exception, match=r"only copy of a\.txt"):
        write(ReadDocuments(kept.inbox))
    assert (kept.texts, len(kept.generations)) == ({"a.txt": A}, 1)
    write(ReadDocuments(kept.inbox), force=True)
    write(beam.Create([C]))
    write(beam.Create([D]))
    assert list(kept.texts.values()) == [D]


@pytest.mark.parametrize("options", [(), ("--prune",)])
@pytest.mark.parametrize("remnant", [ERROR_PAGE, f"<p>{A[:200]}"])
def test_a_remnant_does_not_replace_an_act_unless_forced(archive, remnant, options):
    archive.put("act.html", f"<p>{A}</p>")
    archive.update(*CPS2)
    act = archive.texts
    archive.put("act.html", remnant)
    assert "under a fifth" in archive.update("--quiet", *options, status=1)
    archive.put("b.txt", B)
    assert "act.html now has" in archive.update("--quiet", *options)
    assert archive.texts == act | {"b.txt": B}
    archive.update("--force", *options)
    archive.assert_as_fresh()


def test_a_remnant_does_not_supersede_an_act_unless_forced(archive):
    archive.put("32031R0001.txt", A)
    archive.update(*CPS2, "--language", "en")
    archive.put("02031R0001-20320101.html", ERROR_PAGE)
    assert "under a fifth as long as the earlier version 32031R0001.txt" in archive.update(
        "--quiet", status=1
    )
    assert list(archive.texts) == ["32031R0001.txt"]
    archive.assert_as_fresh()
    assert "an older version of 02031R0001-20320101.html" in archive.update("--force", "--quiet")
    archive.put("b.txt", B)
    archive.update()
    assert list(archive.texts) == ["02031R0001-20320101.html", "b.txt"]


@pytest.mark.parametrize("name", ["day.csv", "day.jsonl"])
def test_a_record_without_an_id_is_known_by_its_content(archive, name):
    def write(*texts):
        lines = ["text", *texts] if name == "day.csv" else [json.dumps({"text": text}) for text in texts]
        (archive.inbox / name).write_text("\n".join(lines))
        archive.update(*CPS2)
        assert not len(archive.result.set_aside)
        return sorted(archive.texts.values())

    assert write("red fox", "grey owl") == ["grey owl", "red fox"]
    assert write("tall elm", "red fox") == ["grey owl", "red fox", "tall elm"]
    assert write("an old oak in the wood", "ash") == [
        "an old oak in the wood",
        "ash",
        "grey owl",
        "red fox",
        "tall elm",
    ]
    archive.update("--prune", "--force")
    archive.assert_as_fresh()


@pytest.mark.parametrize("way", ["move", "copy", "link", "move below"])
def test_a_folder_is_known_at_another_place(archive, tmp_path, way):
    archive.put("a.txt", A)
    archive.put("one.jsonl", B, C)
    archive.update(*CPS2)
    old, new = archive.inbox, tmp_path / "elsewhere"
    if way == "link":
        new.symlink_to(old)
    elif way == "copy":
        shutil.copytree(old, new, copy_function=shutil.copyfile)
        shutil.rmtree(old)
    else:
        os.renames(old, new if way == "move" else new / "acts")
    archive.inbox = new
    archive.put("acts/a.txt" if way == "move below" else "a.txt", D)
    assert "1 document came in, and 1 went out" in archive.update()
    assert (archive.texts, len(archive.result.set_aside)) == ({"a.txt": D, "r0": B, "r1": C}, 0)
    assert "Nothing new" in archive.update("--prune")


def test_a_renamed_file_is_the_same_document(archive):
    archive.put("a.txt", A)
    archive.update(*CPS2)
    (archive.inbox / "a.txt").rename(archive.inbox / "b.txt")
    archive.update()
    archive.put("b.txt", B)
    archive.update()
    assert archive.texts == {"b.txt": B}


def test_another_day_s_file_of_the_same_name_is_another_document(archive, tmp_path):
    archive.put("act.txt", A)
    archive.update(*CPS2)
    archive.inbox = archive.inbox.rename(tmp_path / "tuesday")
    archive.put("act.txt", B)
    archive.update()
    assert sorted(archive.texts.values()) == sorted([A, B])


class FailingDisk(io.FileIO):
    def readinto(self, buffer):
        raise OSError(errno.EIO, "Input/output error")


def fail_reads(monkeypatch, name, times=10**9):
    left = iter(range(times))

    def open_file(self, path, original=LocalFiles.open):
        is_failing = path.endswith(name) and next(left, None) is not None
        return FailingDisk(path) if is_failing else original(self, path)

    monkeypatch.setattr(LocalFiles, "open", open_file)


@pytest.mark.parametrize("name", ["c.txt", "c.zip"])
def test_a_file_that_the_disk_failed_to_give_is_read_by_the_next_update(archive, monkeypatch, name):
    archive.put("a.txt", A)
    archive.put("c.txt", C)
    if name == "c.zip":
        with zipfile.ZipFile(archive.inbox / name, "w") as packed:
            packed.writestr("c.txt", C)
        (archive.inbox / "c.txt").unlink()
    with monkeypatch.context() as patch:
        fail_reads(patch, name)
        assert "it cannot be read: Input/output error." in archive.extract("--quiet", *CPS2)
        assert "Input/output error" in archive.update(status=1)
    assert dict(rows(pq.read_table(archive.out / "current/files"), "name", "stamp"))[name] == ""
    archive.update()
    assert (list(archive.texts.values()), len(archive.result.rejected)) == ([A, C], 0)


def test_a_read_that_fails_once_is_tried_again_at_once(monkeypatch):
    fail_reads(monkeypatch, SAMPLE.name, times=1)
    assert [document.id for document in supergram.read(SAMPLE)] == [SAMPLE.name]


def spoil(path, how):
    content = path.read_bytes()
    path.unlink()
    if how != "lost":
        middle = len(content) // 4
        path.write_bytes(content[:middle] + (b"\xff" * 16 + content[middle + 16 :]) * (how == "garbled"))


def largest(folder):
    return max(folder.iterdir(), key=lambda path: path.stat().st_size)


@pytest.mark.parametrize("how", ["lost", "cut", "garbled"])
@pytest.mark.parametrize("part", ["tokens", "segments"])
def test_lost_segments_are_made_again(archive, part, how):
    archive.put("a.txt", A)
    archive.update(*CPS2)
    spoil(largest(archive.out / "current" / part), "cut" if (part, how) == ("segments", "garbled") else how)
    archive.put("b.txt", B)
    archive.update()
    archive.assert_as_fresh()


@pytest.mark.parametrize("how", ["lost", "cut"])
@pytest.mark.parametrize("table", ["documents", "terms", "files"])
def test_other_damage_is_named_and_force_rebuilds_from_what_is_left(kept, table, how):
    spoil(path := largest(kept.out / "current" / table), how)
    assert f"{table}/{path.name}: {'missing' if how == 'lost' else 'damaged'}" in kept.update(status=1)
    assert f"{path.name}: missing or damaged, and left out" in kept.update("--force", "--quiet")
    assert kept.texts == ({"b.txt": B} if table == "documents" else {"a.txt": A, "b.txt": B})


def test_a_garbled_text_is_never_given_out(kept):
    spoil(largest(kept.out / "documents"), "garbled")
    with pytest.raises(supergram.SupergramError, match="damaged"):
        _ = kept.texts


def test_our_own_files_in_input_are_no_documents_unless_named(archive, command):
    archive.put("a.txt", A)
    archive.update()
    for name in ("terms.csv", "terms.xlsx", "terms.tbx", "terms.ttl"):
        command("export", archive.out, "-o", archive.inbox / name)
    command("report", archive.out, "-o", archive.inbox / "review.html")
    assert "Nothing new" in archive.update()
    assert next(iter(supergram.read(archive.inbox / "terms.csv", text_field="term"))).text in by_term(
        archive.result
    )


def test_an_update_that_could_add_nothing_fails_and_says_why(archive):
    archive.put("a.txt", A)
    archive.update(*CPS2)
    for _ in range(2):
        archive.put("b.doc", B)
        assert "Nothing was added, since all that is new was rejected" in archive.update("--quiet", status=1)
        assert "Nothing new" in archive.update()
    archive.put("copy.txt", A)
    assert "copy.txt: the same text as a.txt" in archive.update("--quiet")
    archive.put("c.txt", C)
    assert archive.update("--quiet").splitlines()[0] == "1 rejected, listed in the `rejected` table:"


def test_the_library_warns_too(caplog):
    supergram.extract([supergram.Document(A, "a"), supergram.Document(A, "b"), supergram.Document(" ", "c")])
    assert [record.getMessage() for record in caplog.records][1::2] == [
        "  b: the same text as a",
        "  c: it is empty.",
    ]


@pytest.mark.parametrize(
    "call",
    [
        lambda: supergram.read([SAMPLE]),
        lambda: supergram.read(SAMPLE, text_field=1),
        lambda: supergram.load(None),
        lambda: supergram.extract(supergram.Document(A, date="2031-01-01")),
        lambda: ExtractTerms("cps2"),
    ],
)
def test_a_wrong_type_is_named(call):
    with pytest.raises(supergram.SupergramError, match="must be"):
        call()
