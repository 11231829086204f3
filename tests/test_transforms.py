import os

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.metrics import MetricsFilter
from apache_beam.testing.util import assert_that, equal_to

import supergram
from supergram import Document
from supergram.corpus import parts
from supergram.counting import lists
from supergram.plan import scratch_folder
from tests.conftest import SAMPLE
from tests.tables import assert_same_tables, extract_on_beam, local_pipeline, rows
from transforms import ExtractTerms, ReadDocuments, WriteTables, merging

LINES = SAMPLE.read_text(encoding="utf-8").splitlines()
DOCUMENTS = [Document("\n".join(LINES[at : at + 8]), f"part {at % 48}") for at in range(0, len(LINES), 8)]
DOCUMENTS += [Document(" ", "blank"), "seed bank. seed bank."]


@pytest.mark.parametrize("scope", ["corpus", "document"])
@pytest.mark.parametrize(("workers", "batch_size", "step"), [(1, 10**6, 1), (2, 1, -1), (2, 3000, 1)])
def test_beam_gives_the_library_s_tables(tmp_path, scope, workers, batch_size, step):
    expected = supergram.extract(DOCUMENTS, method="cps2", scope=scope)
    options = {"method": "cps2", "scope": scope, "batch_size": batch_size}
    result = extract_on_beam(DOCUMENTS[::step], tmp_path / "out", workers, **options)
    assert len(expected.terms) > 20
    assert_same_tables(result, expected)
    assert result.run["totals"] == expected.run["totals"]


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_long_documents_and_many_shards(tmp_path, monkeypatch, scope):
    documents = [Document("\n".join(LINES), "act"), Document("\n".join(LINES[::-1]), "act")]
    monkeypatch.setattr(parts, "PART_BYTES", 3000)
    monkeypatch.setattr(parts, "PIECE_CHARACTERS", 2000)
    expected = supergram.extract(documents, method="cps2", scope=scope)
    monkeypatch.setattr(lists, "_WORDS_PER_SHARD", 500)
    assert_same_tables(extract_on_beam(documents, tmp_path / "out", 2, method="cps2", scope=scope), expected)


def test_the_tables_are_collections_and_the_scratch_is_removed(tmp_path):
    with local_pipeline(temp_location=str(tmp_path)) as pipeline:
        tables = pipeline | beam.Create(["red fox. red fox."]) | ExtractTerms(method="cps2", language="en")
        assert_that(tables["terms"] | beam.FlatMap(rows, "term", "frequency"), equal_to([("red fox", 2)]))
    assert os.listdir(tmp_path) == []


def test_read_documents(tmp_path):
    with local_pipeline() as pipeline:
        pipeline | ReadDocuments(SAMPLE) | ExtractTerms() | WriteTables(tmp_path / "out")
    assert_same_tables(supergram.load(tmp_path / "out"), supergram.extract(supergram.read(SAMPLE)))


def test_options_are_checked_at_construction():
    with pytest.raises(ValueError, match="Unknown scope 'page'"):
        ExtractTerms(scope="page")


@pytest.mark.parametrize("method", ["cps2", "blend", "cooccurrence"])
@pytest.mark.parametrize("repeats", [0, 1])
def test_shards_may_spill_on_one_machine_and_bundles_may_run_twice_elsewhere(
    tmp_path, monkeypatch, method, repeats
):
    expected = supergram.extract(DOCUMENTS, method=method)
    monkeypatch.setattr(lists, "_WORDS_PER_SHARD", 500)
    monkeypatch.setattr(merging, "_FULL_BYTES", 20_000)
    monkeypatch.setattr(scratch_folder, "_SMALL_BYTES", 0)
    with local_pipeline(direct_runner_bundle_repeat=repeats) as pipeline:
        (
            pipeline
            | beam.Create(DOCUMENTS)
            | ExtractTerms(method=method, batch_size=2000)
            | WriteTables(tmp_path)
        )
    assert_same_tables(supergram.load(tmp_path), expected)
    assert len(pq.read_table(tmp_path / "occurrences")) == len(expected.occurrences)


def test_metrics_count_documents_words_and_rejections():
    pipeline = local_pipeline()
    pipeline | beam.Create(["red fox", "a grey owl", " "]) | ExtractTerms()
    counters = pipeline.run().metrics().query(MetricsFilter().with_namespace("supergram"))["counters"]
    assert {one.key.metric.name: one.committed for one in counters} == {
        "documents": 2,
        "words": 5,
        "rejected": 1,
    }


def test_a_cluster_needs_a_temp_location():
    from apache_beam.runners.portability.portable_runner import PortableRunner

    with pytest.raises(ValueError, match="needs --temp_location"):
        beam.Pipeline(PortableRunner(), argv=[]) | beam.Create(["text"]) | ExtractTerms()
