"""An update that only adds text goes on from the last run's totals."""

import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from supergram.methods.blend import blend
from supergram.plan import stages
from tests.archives import Archive
from tests.conftest import SAMPLE
from tests.tables import by_term, rows

LINES = [
    *SAMPLE.read_text(encoding="utf-8").splitlines()[7:90:2],
    "The seed-bank holds a seed lot. Each seedbank has Seed Lots.",
    "‘cold, dry store’ means a room. ‘care’ means work in a cold, dry store.",
]
TEXTS = st.lists(st.sampled_from(LINES), min_size=4, max_size=40).map("\n".join)


def watch_totals(patch):
    """For each run from here on, how many segments it did not count again."""
    spared, original = [], stages.earlier_of

    def earlier_of(*arguments):
        spared.append(len((earlier := original(*arguments)).segments))
        return earlier

    patch.setattr(stages, "earlier_of", earlier_of)
    return spared


@settings(max_examples=4)
@given(
    st.lists(TEXTS, min_size=3, max_size=3, unique=True),
    st.sampled_from([(), ("--min-frequency", "3"), ("--max-candidates", "25")]),
)
@example(["\n".join(LINES[:-2] * 2), "\n".join(LINES[20:]), "\n".join(LINES[-9:] * 2)], ())
@example(["\n".join(LINES[:-2] * 2), "\n".join(LINES[20:]), LINES[3]], ("--max-candidates", "25"))
def test_totals_and_new_text_give_the_tables_of_a_fresh_extract(tmp_path_factory, command, texts, options):
    archive = Archive(tmp_path_factory.mktemp("archive"), command)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blend.Blend, "threshold", lambda *_: 4)  # As in a large corpus, it stays as it is.
        for number, text in enumerate(texts):
            archive.put(f"{number}.txt", text)
            spared = watch_totals(patch)
            archive.update("--language", "en", *options)
            assert spared == [number]
            archive.assert_as_fresh()


@pytest.fixture
def foxes(archive):
    archive.put("a.txt", "The red fox. A red fox. The grey owl.")
    archive.update("--min-frequency", "2", "--language", "en")
    return archive


def test_old_text_counts_for_a_term_or_a_spelling_that_new_text_lifts(foxes, monkeypatch):
    spared = watch_totals(monkeypatch)
    foxes.put("b.txt", "A grey owl. The red-fox. A red-fox.")
    foxes.update()
    counts = {term: counts for term, *counts in rows(foxes.result.terms, "term", "frequency", "documents")}
    assert (spared, counts["grey owl"], counts["red fox"]) == ([1], [2, 2], [4, 2])


@pytest.mark.parametrize("change", ["replaced text", "other threshold", "damaged file"])
def test_totals_that_no_longer_hold_are_counted_anew(foxes, monkeypatch, change):
    spared = watch_totals(monkeypatch)
    if change == "replaced text":
        foxes.put("a.txt", "The red fox. A grey fox. The grey owl.")
    elif change == "damaged file":
        name = dict(rows(pq.read_table(foxes.out / "current/segments"), "unit", "file"))[-1]
        (foxes.out / "current/tokens" / name).write_bytes(b"no totals")
    foxes.put("b.txt", "A grey owl. The red fox.")
    foxes.update(*["--min-frequency", "1"] * (change == "other threshold"))
    assert (spared, by_term(foxes.result)["red fox"]) == ([0], 2 if change == "replaced text" else 3)
    foxes.assert_as_fresh()
