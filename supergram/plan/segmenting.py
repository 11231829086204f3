"""From batches to segments, and to the tables that a batch gives by itself."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from supergram.corpus.leaning import Sample, lean_of, sample_of
from supergram.corpus.segment import Segment
from supergram.corpus.tokenizing import BATCH_TABLES, tokenize_batch, tokenize_reference
from supergram.model.schemas import STORE_SCHEMAS
from supergram.model.settings import Settings
from supergram.model.version import VERSION
from supergram.plan import progress
from supergram.plan.batching import Batch, Input, StoredSegment, Tokenized, pack_inputs
from supergram.plan.flow import Flow
from supergram.plan.job import Job
from supergram.plan.scratch_folder import SegmentFile, SummedFile

ReferenceInputs = Sequence[tuple[int, list[Input]]]  # Pieces of work, each after its reference's number.

# Whatever changes a batch's segments or tables, or the totals. Raise it when their code or layout changes.
_SEGMENT_LAYOUT = 7
_SHAPING = ("method", "scope", "language", "id_pattern", "all_versions", "definitions")
_SHAPING_LISTS = ("stop_words", "invalid_words", "add_stop_words", "add_invalid_words")


def signature(settings: Settings) -> str:
    """Segments are used again only under the signature that they were made with."""
    shaping = [VERSION, _SEGMENT_LAYOUT, *(getattr(settings, name) for name in _SHAPING + _SHAPING_LISTS)]
    return hashlib.sha256(repr(shaping).encode()).hexdigest()[:16]


def tokenize(batches: Flow[Batch], job: Job) -> tuple[Flow[StoredSegment], dict[str, Flow[Any]]]:
    samples: Sequence[Sample] = ()
    if job.settings.scope == "corpus" and not job.settings.language:
        sampled = batches.split("Sample", ("batches", "samples"), _sample)
        batches, samples = sampled["batches"], sampled["samples"].whole()
    names = ("stored", *BATCH_TABLES, *["segments"] * bool(job.kept_segments))
    outputs = batches.split("Tokenize", names, _tokenize, samples, job)
    # Samples point into segments by id, so every pass must see the same ones even after a retry.
    # A batch's segments go together: one by one, a worker could draw the main language's every time.
    spread = outputs.pop("stored").spread("Spread segments")
    return spread.split("Each segment", ["segments"], _each)["segments"], outputs


def tokenize_references(
    inputs: Flow[tuple[int, list[Input]]], job: Job
) -> tuple[Flow[StoredSegment], list[Flow[pa.Table]]]:
    """The segments, and chunks of `rejected`."""
    packed = inputs.split("Pack references", ("batches", "rejected"), _pack_reference, job)
    batches = packed["batches"].spread("Spread references")
    outputs = batches.split("Tokenize references", ("stored", "rejected"), _tokenize_reference, job)
    return outputs["stored"], [packed["rejected"], outputs["rejected"]]


def _each(segments: list[StoredSegment]) -> Iterator[tuple[str, Any]]:
    return (("segments", segment) for segment in segments)


def _sample(batch: Batch) -> Iterator[tuple[str, Any]]:
    yield "samples", sample_of(batch.catalogued())
    yield "batches", batch


def _tokenize(batch: Batch, samples: Iterable[Sample], job: Job) -> Iterator[tuple[str, Any]]:
    assert batch.verdicts
    lean = lean_of(samples)
    done = batch.as_tokenized_before(job, lean) or _tokenized(batch, job, lean)
    yield "stored", done.segments
    yield from done.tables.items()
    if job.kept_segments:
        yield "segments", _listed(done, f"{signature(job.settings)} {lean}")
    job.report(progress.TOKENIZE, len(batch.verdicts.load()))
    job.report(progress.SEGMENTS, sum(segment.size.words for segment in done.segments))


def _tokenized(batch: Batch, job: Job, lean: str) -> Tokenized:
    """Each chunk is marked, so that its file will carry the batch's number."""
    segments, tables = tokenize_batch(
        batch.catalogued(), job.settings, with_marks=job.method.has_marks, lean=lean, aside=job.shares_the_gil
    )
    marked = {name: chunk.replace_schema_metadata({"batch": str(batch.id)}) for name, chunk in tables.items()}
    return Tokenized(batch.id, [_put(segment, job) for segment in segments], marked)


def _put(segment: Segment, job: Job) -> StoredSegment:
    stored = (job.kept_segments or job.scratch).put_segment(job.method.viewed(segment))
    return StoredSegment(stored, segment.language, segment.size)


def _listed(done: Tokenized, signed: str) -> pa.Table:
    rows = [
        listing_of(file, done.id, one.language, signed) | one.size._asdict()
        for one in done.segments
        if isinstance(file := one.segment, SegmentFile)
    ]
    return pa.Table.from_pylist(rows, STORE_SCHEMAS["segments"])


def listing_of(file: SummedFile, unit: int, language: str, signed: str) -> dict[str, Any]:
    """A row of `segments`."""
    name = file.path.rpartition("/")[2]
    return {"unit": unit, "file": name, "checksum": file.checksum, "signature": signed, "language": language}


def _pack_reference(work: tuple[int, list[Input]], job: Job) -> Iterator[tuple[str, Any]]:
    number, inputs = work
    return (
        (name, (number, value) if name == "batches" else value) for name, value in pack_inputs(inputs, job)
    )


def _tokenize_reference(work: tuple[int, Batch], job: Job) -> Iterator[tuple[str, Any]]:
    number, batch = work
    segments, rejected = tokenize_reference(table := batch.rows(), job.settings, number)
    yield from (("stored", _put(segment, replace(job, kept_segments=None))) for segment in segments)
    if len(rejected):
        yield "rejected", rejected
    job.report(progress.TOKENIZE, len(table))
