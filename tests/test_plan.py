from collections import Counter

import apache_beam as beam
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import supergram
from supergram import Document
from supergram.counting import lists, ngrams
from supergram.counting.steps import Steps
from supergram.methods import method_for
from supergram.methods.blend import blend
from supergram.plan import scratch_folder
from supergram.plan.options import settings_from
from supergram.plan.scratch_folder import ScratchFolder
from tests.conftest import ROOT
from tests.tables import assert_same_tables, local_pipeline
from tests.test_pinned_tables import CASES, LINES
from tests.test_transforms import DOCUMENTS
from transforms import ExtractTerms, WriteTables


@pytest.mark.parametrize(
    ("method", "reads"),
    [
        ("cps2", [["SieveNgrams"], ["CountNgrams"], ["RebuildSupergrams"], ["SpellCandidates"]]),
        (
            "blend",
            [
                ["SievePhrases", "GatherMarks"],
                ["CountPhrases"],
                ["SpellCandidates"],
                ["CountSurroundings", "CountVariants", "CountLiterally"],
                ["SpellVariants"],
            ],
        ),
    ],
)
def test_passes_share_a_read_unless_one_needs_the_other(method, reads):
    steps = Steps()
    stages = steps.stages_until(method_for(settings_from(method=method)).plan(steps))
    assert [[call.function.__name__ for call in stage.scans] for stage in stages] == reads
    assert len(stages[-1].needed_later) == 2  # The lists, and their ranking.


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(LINES[7:90:3]), min_size=1, max_size=12), min_size=2, max_size=4),
    st.sampled_from(
        ["blend", "blend with lists", "blend with few", "cps2", "chi2", "src", "nc-value", "rules"]
    ),
)
def test_lists_that_are_counted_together_are_as_each_alone(texts, case):
    documents = [Document("\n".join(lines), f"d{at}") for at, lines in enumerate(texts)]
    options = CASES[case] | {"scope": "document", "all_versions": True, "language": "en"}
    with pytest.MonkeyPatch.context() as patch:  # So that the lists have different thresholds, and shards.
        patch.setattr(ngrams, "_WORDS_PER_STEP", 150)
        patch.setattr(blend, "_WORDS_PER_STEP", 80)
        patch.setattr(lists, "_WORDS_PER_SHARD", 200)
        together = supergram.extract(documents, **options)
        alone = [supergram.extract(document, **options) for document in documents]
    for name in ("terms", "lists", "occurrences", "abbreviations"):
        assert (
            together.table(name).to_pylist() == pa.concat_tables(one.table(name) for one in alone).to_pylist()
        )


def test_away_from_the_local_runner_counts_go_through_the_shuffle_and_not_through_files(
    tmp_path, monkeypatch
):
    expected, written = supergram.extract(DOCUMENTS), Counter()
    monkeypatch.setattr(lists, "_WORDS_PER_SHARD", 100)
    monkeypatch.setattr(scratch_folder, "_SMALL_BYTES", 0)

    def create(self, path, original=ScratchFolder._create):
        written[path.rpartition(".")[2]] += 1
        return original(self, path)

    monkeypatch.setattr(ScratchFolder, "_create", create)
    monkeypatch.setattr("transforms.scratch_location.runs_in_process", lambda _: False)
    with local_pipeline(2) as pipeline:
        pipeline | beam.Create(DOCUMENTS) | ExtractTerms(batch_size=2000) | WriteTables(tmp_path)
    assert_same_tables(supergram.load(tmp_path), expected)
    assert written["pickle"] == 6  # What is broadcast: before each of five stages, and the finder.


def test_a_worker_loads_each_language_s_broadcast_once_however_many_take_turns(tmp_path):
    scratch = ScratchFolder(str(tmp_path))
    stored = [scratch.broadcast(np.zeros(10_000), f"language {number}") for number in range(24)]
    first = [one.load() for one in stored]
    assert all(one.load() is loaded for one, loaded in zip(stored, first, strict=True))


def test_the_documented_pipeline_is_typed_and_prints_no_warning(tmp_path, caplog):
    with local_pipeline() as pipeline:
        tables = pipeline | beam.Create(["red fox"]) | ExtractTerms()
        tables | WriteTables(tmp_path)
    assert (tables["terms"].element_type, tables["occurrences"].element_type) == (pa.Table, pa.Table)
    assert caplog.messages == []


def test_no_two_source_files_have_one_name():
    packages = ("supergram", "transforms", "pipeline")
    names = Counter(path.name for package in packages for path in (ROOT / package).rglob("[!_]*.py"))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_reference_with_no_readable_document_fails_the_run():
    with pytest.raises(supergram.SupergramError, match="none of its documents can be read"):
        supergram.extract(DOCUMENTS, method="chi2", reference=[[" "]])
