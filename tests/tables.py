"""Short ways to say what a result holds."""

import csv

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

import supergram
from supergram.model.schemas import SCHEMAS
from transforms import ExtractTerms, WriteTables


def rows(table, *columns):
    values = [table[column].to_pylist() for column in columns]
    return values[0] if len(columns) == 1 else list(zip(*values, strict=True))


def by_term(result, column="frequency"):
    return dict(rows(result.terms, "term", column))


def top_terms(texts):
    return set(rows(supergram.extract(texts, method="cps2").terms, "term")[:100])


def csv_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported_rows(result, path, **options):
    result.export(path, "csv", **options)
    return csv_rows(path)


def assert_same_tables(left, right, but=()):
    for name in SCHEMAS.keys() - set(but):
        assert left.table(name).to_pylist() == right.table(name).to_pylist(), name
        assert left.table(name).schema == right.table(name).schema == SCHEMAS[name]


def local_pipeline(workers=1, **options):
    return beam.Pipeline(FnApiRunner(), PipelineOptions([], direct_num_workers=workers, **options))


def extract_on_beam(documents, out, workers=1, **options):
    with local_pipeline(workers) as pipeline:
        pipeline | beam.Create(documents) | ExtractTerms(**options) | WriteTables(out)
    return supergram.load(out)
