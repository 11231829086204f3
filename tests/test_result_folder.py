import json
import ntpath
import os
import shutil
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

import supergram
from supergram.model.settings import Settings
from supergram.store import folder as folder_module
from supergram.store import links
from supergram.store.generation import Generation
from supergram.store.guard import Consent
from tests.conftest import SAMPLE
from tests.tables import by_term, rows
from transforms.writing import result_folder


@pytest.fixture
def extract(tmp_path, command):
    def run(term, out=tmp_path / "out"):
        (tmp_path / "a.txt").write_text(f"{term}. {term}.")
        return command("extract", tmp_path / "a.txt", "-o", out, "--method", "cps2", "--language", "en")

    return run


def test_a_second_run_replaces_the_first_and_what_was_loaded_stays(tmp_path, extract):
    extract("red fox")
    first = supergram.load(tmp_path / "out")
    (tmp_path / "out/notes.txt").write_text("mine")
    extract("grey owl")
    assert rows(pq.read_table(tmp_path / "out/terms"), "term") == ["grey owl"]
    assert len(list(tmp_path.glob("out/generations/*/terms"))) == 1
    assert by_term(first) == {"red fox": 2}
    assert (tmp_path / "out/notes.txt").read_text() == "mine"


def test_a_failed_run_leaves_the_last_result(tmp_path, extract, monkeypatch):
    extract("red fox")
    before = sorted(tmp_path.glob("out/generations/[!.]*"))

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Generation, "seal", fail)
    status, _, message = extract("grey owl")
    assert (status, message.count("\n"), "No space left on device" in message) == (1, 1, True)
    assert by_term(supergram.load(tmp_path / "out")) == {"red fox": 2}
    assert sorted(tmp_path.glob("out/generations/[!.]*")) == before


def test_another_s_folder_is_refused(tmp_path, extract):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/terms").write_text("mine")
    status, _, message = extract("red fox")
    assert (status, "not a Supergram result" in message) == (2, True)
    assert os.listdir(tmp_path / "out") == ["terms"]


def test_a_second_writer_is_refused(tmp_path, extract):
    extract("red fox")
    with result_folder(str(tmp_path / "out")).locked():
        assert "another run is writing here" in extract("grey owl")[2]


def test_a_copy_that_followed_the_links_works(tmp_path, extract):
    extract("red fox")
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    assert by_term(supergram.load(tmp_path / "copy")) == {"red fox": 2}
    extract("grey owl", tmp_path / "copy")
    assert rows(pq.read_table(tmp_path / "copy/terms"), "term") == ["grey owl"]


def test_without_links_the_manifest_commits(tmp_path, extract, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "symlink", refuse)
    extract("red fox")
    extract("grey owl")
    assert by_term(supergram.load(tmp_path / "out")) == {"grey owl": 2}


def test_links_are_spelled_as_windows_follows_them(monkeypatch):
    monkeypatch.setattr(links, "os", SimpleNamespace(path=ntpath))
    assert links._target("current", "terms") == "current\\terms"


def test_a_link_that_cannot_be_replaced_in_one_step_is_removed_first(tmp_path, extract, monkeypatch):
    def replace_as_on_windows(source, target, original=os.replace):
        if os.path.isdir(target):
            raise PermissionError(13, "Access is denied")
        original(source, target)

    monkeypatch.setattr(os, "replace", replace_as_on_windows)
    extract("red fox")
    extract("grey owl")
    assert rows(pq.read_table(tmp_path / "out/terms"), "term") == ["grey owl"]


def test_a_newer_format_is_neither_read_nor_replaced(tmp_path, extract):
    extract("red fox")
    manifest = tmp_path / "out/run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    with pytest.raises(supergram.SupergramError, match="format 99"):
        supergram.load(tmp_path / "out")
    assert "Upgrade Supergram" in extract("grey owl")[2]


@pytest.mark.parametrize("fails", [False, True])
def test_temporary_files_go_under_the_temp_location_and_are_removed(tmp_path, command, monkeypatch, fails):
    seen = []

    def seal(*arguments, original=Generation.seal):
        seen.extend(tmp_path.glob("temp/*/*.arrow"))
        if fails:
            raise OSError(28, "No space left on device")
        return original(*arguments)

    monkeypatch.setattr(Generation, "seal", seal)
    status = command("extract", SAMPLE, "-o", tmp_path / "out", "--temp_location", tmp_path / "temp")[0]
    assert (status, bool(seen), os.listdir(tmp_path / "temp")) == (fails, True, [])


def write_red_fox(generation):
    result = supergram.extract("red fox. red fox.", method="cps2")
    generation.seal(
        [generation.write(name, result.table(name)) for name in ("terms", "documents")], Settings()
    )


@pytest.mark.parametrize("winner_began", ["20000101T000000", "29990101T000000"])
def test_without_a_lock_the_first_run_to_commit_stays_whole(tmp_path, monkeypatch, winner_began):
    for module in (folder_module, links):
        monkeypatch.setattr(module, "is_remote", lambda _: True)
    folder = result_folder(str(tmp_path / "out"))
    winner = Generation(folder.path, folder.files, f"{winner_began}-0")

    def overlap():
        with folder.writing() as loser:
            write_red_fox(loser)
            write_red_fox(winner)
            folder.commit(winner, Consent())

    with pytest.raises(supergram.SupergramError, match="another run wrote here in the meantime"):
        overlap()
    assert by_term(supergram.load(tmp_path / "out")) == {"red fox": 2}
    assert [path.name for path in tmp_path.glob("out/generations/[!.]*")] == [winner.name]


def test_a_generation_that_lost_a_file_is_not_committed(tmp_path, extract):
    extract("grey owl")
    folder = result_folder(str(tmp_path / "out"))
    write_red_fox(generation := Generation(folder.path, folder.files))
    shutil.rmtree(f"{generation.path}/terms")
    with pytest.raises(supergram.SupergramError, match="its result stays"):
        folder.commit(generation, Consent())
    assert by_term(supergram.load(tmp_path / "out")) == {"grey owl": 2}
