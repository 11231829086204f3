import shutil
import tarfile
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import supergram
from pipeline.jobs import batch_job
from supergram import Document
from supergram.corpus import parts
from supergram.methods import METHODS
from supergram.plan import segmenting
from supergram.store import stored_batches
from supergram.termbase.training import save_rules
from tests.archives import Archive
from tests.conftest import ROOT, SAMPLE
from tests.tables import by_term, rows
from tests.test_blend import FRENCH
from tests.test_methods import rules  # noqa: F401

LINES = SAMPLE.read_text(encoding="utf-8").splitlines()
TEXTS = ["\n".join(LINES[at : at + 25]) for at in range(0, 100, 20)] + [FRENCH * 2]
NAMES = ["a.txt", "b.txt", "32031R0001.txt", "02031R0001-20320101.txt", "one.jsonl", "two.jsonl"]
CPS2 = ("--method", "cps2")


PUTS = st.tuples(st.sampled_from(NAMES), st.lists(st.sampled_from(TEXTS), max_size=3))
STEPS = st.lists(st.lists(PUTS, min_size=1, max_size=3), min_size=2, max_size=3)


def play(archive, steps, options):
    """A file that is given no texts is deleted."""
    archive.put("first.txt", "\n".join(LINES[100:]))
    for step in [[], *steps]:
        for name, texts in step:
            archive.put(name, *texts) if texts else (archive.inbox / name).unlink(missing_ok=True)
        archive.update("--prune", "--force", *options)
        archive.assert_as_fresh()
        options = ()


@settings(max_examples=5)
@given(STEPS, st.sampled_from([("--method", "blend"), CPS2, ("--scope", "document"), ("--batch-size", "1")]))
@example(
    [
        [("one.jsonl", TEXTS[:3]), ("two.jsonl", TEXTS[2:4]), (NAMES[2], TEXTS[4:])],
        [("one.jsonl", []), (NAMES[3], TEXTS[:1])],
        [(NAMES[3], [])],
    ],
    (),
)
def test_any_sequence_of_updates_equals_a_fresh_extract(tmp_path_factory, command, steps, options):
    play(Archive(tmp_path_factory.mktemp("archive"), command), steps, options)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_updates_exactly(archive, tmp_path, method, rules):  # noqa: F811
    save_rules(rules, tmp_path / "rules.json")
    needed = [
        f"--{name}={SAMPLE if name == 'reference' else tmp_path / 'rules.json'}"
        for name in METHODS[method].needs
    ]
    play(archive, [[("one.jsonl", TEXTS[:3])]], ("--method", method, *needed))


def test_long_texts_small_units_and_a_sharded_catalog(archive, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 3000)
    monkeypatch.setattr(parts, "PIECE_CHARACTERS", 1000)
    monkeypatch.setattr(stored_batches, "_MOST_SMALL", 1)
    monkeypatch.setattr(batch_job, "_BYTES_PER_CATALOG_SHARD", 5000)
    long = "\n".join(LINES[:70])
    steps = [
        [("a.txt", [long]), ("one.jsonl", [long, "red fox", "grey owl"])],
        [("a.txt", [long[::-1].title()[::-1]]), ("b.txt", ["red fox"])],
        [("b.txt", [])],
    ]
    play(archive, steps, CPS2)


def test_only_what_is_new_is_read_or_tokenized(archive, monkeypatch):
    archive.put("a.txt", "red fox. red fox.")
    archive.update(*CPS2)
    (archive.inbox / "a.txt").unlink()
    archive.put("b.txt", "red fox.")
    tokenized, original = [], segmenting.tokenize_batch
    monkeypatch.setattr(
        segmenting,
        "tokenize_batch",
        lambda b, *a, **k: tokenized.extend(rows(b, "id")) or original(b, *a, **k),
    )
    archive.update()
    assert (tokenized, by_term(archive.result)) == (["b.txt"], {"red fox": 3})


def test_nothing_new_changes_nothing(archive):
    archive.put("a.txt", "red fox. red fox.")
    archive.update()
    before = archive.result.run
    assert "Nothing new" in archive.update()
    archive.put("a.txt", "red fox. red fox.")
    assert "Nothing new" in archive.update()
    assert archive.result.run == before


def test_a_rejected_replacement_keeps_the_old_version_even_when_pruning(archive):
    archive.put("a.txt", "red fox. red fox.")
    archive.update(*CPS2)
    archive.put("a.txt", "")
    for options, status in (((), 1), (("--prune", "--force"), 0)):
        archive.update(*options, status=status)
        assert (by_term(archive.result), rows(archive.result.rejected, "reason")) == (
            {"red fox": 2},
            ["it is empty."],
        )
    archive.put("a.txt", "grey owl. grey owl.")
    archive.update()
    archive.assert_as_fresh()


def test_what_left_the_input_stays_until_it_is_pruned(archive):
    archive.put("one.jsonl", *TEXTS[:4])
    archive.update()
    archive.put("one.jsonl", TEXTS[0], TEXTS[4])
    archive.update()
    assert len(archive.result.documents) == 4
    assert "would remove 2 of 4 documents" in archive.update("--prune", status=1)
    archive.update("--prune", "--force")
    archive.assert_as_fresh()


def test_the_same_ids_in_another_file_are_other_documents(archive):
    archive.put("one.jsonl", TEXTS[0])
    archive.update()
    archive.put("two.jsonl", FRENCH)
    archive.update()
    assert sorted(rows(archive.result.documents, "id", "language")) == [("r0", "en"), ("r0", "fr")]
    archive.assert_as_fresh()


def test_settings_stay_and_new_ones_rescore_without_the_sources(archive, tmp_path, command):
    archive.put("a.txt", "red fox. grey owl. " * 3 + "tall elm. " * 2)
    archive.update(*CPS2, "--min-frequency", "3")
    shutil.rmtree(archive.inbox)
    (tmp_path / "no.txt").write_text("grey owl")
    assert command("update", "-o", archive.out, "--exclude", tmp_path / "no.txt")[0] == 0
    assert by_term(archive.result) == {"red fox": 3}
    assert command("update", "-o", archive.out, "--method", "frequency")[0] == 0
    assert by_term(archive.result).keys() == {"red fox", "red", "fox", "grey", "owl"}


def test_an_act_counts_once():
    documents = [
        Document("red fox", "adopted", celex="32031L0007"),
        Document("red fox amended", "amended", celex="02031L0007-20330408"),
        Document(FRENCH, "french", celex="32031L0007"),
        Document("grey owl", "owl"),
        Document("grey owl", "owl again"),
        Document("tall elm", "elm v9"),
        Document("taller elm", "elm v10"),
    ]
    assert rows(supergram.extract(documents, id_pattern=r"(.+) v(\d+)").set_aside, "document", "reason") == [
        ("adopted", "an older version of amended"),
        ("elm v9", "an older version of elm v10"),
        ("owl again", "the same text as owl"),
    ]
    assert len(supergram.extract(documents, all_versions=True).documents) == 7


def test_changes(archive, command):
    def text(**counts):
        return "".join(f"{term.replace('_', ' ')}. " * count for term, count in counts.items())

    archive.put(
        "base.txt",
        text(seed_bank=40, cold_store=20, paper_label=20, glass_jar=300) + "\n‘seed bank’ means a shed.",
    )
    archive.put("old.txt", text(cold_store=40, tin_box=5))
    archive.update("--min-score", "0")
    archive.put("old.txt", text(seed_bank=60, paper_label=2, drying_rack=4) + "\n‘seed bank’ means a barn.")
    archive.update()
    found = rows(archive.result.changes, "run", "change", "term", "before", "after", "documents")
    assert [row for row in found if row[2].count(" ") == 1] == [
        (1, "falling", "cold store", 60, 20, ["old.txt"]),
        (1, "gone", "tin box", 5, 0, ["old.txt"]),
        (1, "new", "drying rack", 0, 4, ["old.txt"]),
        (1, "redefined", "seed bank", 41, 102, ["old.txt"]),
        (1, "rising", "seed bank", 41, 102, ["old.txt"]),
    ]
    archive.put("more.txt", text(wax_seal=3))
    archive.update()
    assert set(rows(archive.result.changes, "run")) == {1, 2}
    assert archive.result.run["totals"]["changes"] == len(archive.result.changes)
    assert "new drying rack 0 4 old.txt" in " ".join(command("show", archive.out, "--changes")[1].split())
    tomorrow = f"{datetime.now(UTC) + timedelta(1):%Y-%m-%d}"
    assert command("show", archive.out, "--changes", "--since", tomorrow)[1] == "No changes.\n"


def test_a_store_of_format_1_opens_and_updates(archive, tmp_path):
    """Never write this fixture again: it stands for what users have stored."""
    with tarfile.open(ROOT / "tests/fixtures/format-1.tar.gz") as stored:
        stored.extractall(tmp_path, filter="data")
    assert (by_term(archive.result)["seed steward"], len(archive.result.set_aside)) == (3, 1)
    assert len(archive.result.changes)
    archive.put("new.txt", "The seed steward signs.")
    archive.update()
    assert (by_term(archive.result)["seed steward"], len(archive.result.documents)) == (4, 3)
