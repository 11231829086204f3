"""What release 0.1.0 stored, and the programs in its manual. Never write these fixtures again."""

import json
import shlex
import shutil
import tarfile

import pytest

import supergram
from tests.conftest import ROOT, SAMPLE
from tests.tables import by_term, csv_rows, rows

RELEASE = ROOT / "tests/fixtures/release-0.1.0"
PROGRAMS = json.loads((RELEASE / "programs.json").read_text(encoding="utf-8"))
TOTALS = {"terms": 614, "occurrences": 1470, "documents": 8, "set_aside": 1, "abbreviations": 5}
TOTALS |= {"definitions": 14, "lists": 2, "changes": 11, "rejected": 1}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """`out` was updated twice from `acts`, which lay elsewhere then, and has lost `gone.txt` since."""
    with tarfile.open(RELEASE / "result.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(RELEASE / "decisions.csv", tmp_path)
    (tmp_path / "terms.tsv").write_text("seed steward\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_result_opens_whole(stored):
    result = supergram.load("out")
    assert {name: len(result.table(name)) for name in TOTALS} == TOTALS
    assert (by_term(result)["seed steward"], by_term(result)["grainothèque"]) == (9, 3)


def test_it_exports_with_its_decisions(stored, command):
    for name in ("a.csv", "a.xlsx", "a.tbx", "a.tbx3", "a.ttl"):
        assert command("export", "out", "--decisions", "decisions.csv", "-o", name)[0] == 0
    exported = [(row["term"], row["status"]) for row in csv_rows("a.csv")]
    assert exported == [("seed steward", "approved"), ("seed lot", "approved"), ("grainothèque", "approved")]


def test_it_updates_and_keeps_its_texts_settings_and_changes(stored, command):
    (stored / "new.txt").write_text("The seed steward signs for the borrower.")
    assert command("update", "new.txt", "-o", "out", "--exclude", "decisions.csv")[0] == 0
    result = supergram.load("out")
    assert (by_term(result)["seed steward"], "borrower" in by_term(result)) == (10, False)
    assert (len(result.documents), rows(result.changes, "run").count(1)) == (9, 11)
    assert by_term(result, "known")["germination test"]


def test_its_rules_still_rank():
    result = supergram.extract(supergram.read(SAMPLE), method="rules", rules=RELEASE / "rules.json")
    assert rows(result.terms, "term", "frequency")[:2] == [("seed", 98), ("heritage", 24)]


@pytest.mark.parametrize("page", [page for page in PROGRAMS if PROGRAMS[page]["python"]])
def test_its_python_programs_run(stored, command, page):
    shutil.rmtree("out")
    assert command("extract", SAMPLE, "-o", "out")[0] == 0
    names = {}
    for program in PROGRAMS[page]["python"]:
        exec(program, names)


@pytest.mark.parametrize("page", ["README.md", "docs/review.md", "docs/updates.md", "docs/evaluation.md"])
def test_its_commands_run(stored, command, page):
    """Those that need a cluster or never end are in the tests of the runners, and of `watch`."""
    lines = [line for line in PROGRAMS[page]["commands"] if not line.startswith("watch")]
    if lines[0].startswith("extract"):
        shutil.rmtree("out")
    assert [command(*shlex.split(line))[0] for line in lines] == [0] * len(lines)


def test_its_folder_is_known_at_its_new_place(stored, command):
    before = supergram.load("out").documents
    with open("acts/fr/acte.txt", "a", encoding="utf-8") as act:
        act.write("La grainothèque est ouverte.")
    assert command("update", "acts", "-o", "out")[0] == 0
    result = supergram.load("out")
    assert (rows(result.documents, "document"), by_term(result)["grainothèque"]) == (
        rows(before, "document"),
        4,
    )


def test_extract_does_not_replace_it(stored, command):
    status, _, message = command("extract", "acts", "-o", "out")
    assert (status, "the only copy of gone.txt" in message) == (1, True)


def test_its_terms_get_their_keys_and_its_corpus_an_id_that_updates_keep(stored, command):
    old = supergram.load("out")
    (stored / "new.txt").write_text("The seed steward signs.")
    command("update", "new.txt", "-o", "out")
    new = supergram.load("out")
    assert (old.run["format_version"], new.run["format_version"], old.corpus_id) == (1, 2, new.corpus_id)
    assert by_term(old, "key")["grainothèque"] == by_term(new, "key")["grainothèque"]
    assert by_term(old, "part_of_speech")["seed steward"] == "noun"
