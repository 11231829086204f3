"""The steps from documents to tables. The library and Beam both run this, each with its own Flow."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from supergram.corpus.catalog import owners_of
from supergram.corpus.tokenizing import BATCH_TABLES
from supergram.counting.steps import Steps
from supergram.methods.method import Ranking
from supergram.plan.batching import Batch, Input, StoredSegment, pack_batches
from supergram.plan.cataloguing import Replacing, catalogue
from supergram.plan.flow import Flow
from supergram.plan.job import Job
from supergram.plan.kept_totals import keep
from supergram.plan.loop import Loop, values_of
from supergram.plan.scratch import Scratch, Stored
from supergram.plan.segmenting import ReferenceInputs, tokenize, tokenize_references
from supergram.plan.stages import content_of, run_steps
from supergram.plan.translating import BILINGUAL_TABLES, LISTED_COLUMNS, Listed, Listing, translate

Chunks = dict[str, Flow[Any]]  # Of each table, by its name.

_LIST_TABLES = ("terms", "lists", "abbreviations")
_TABLES = (*BATCH_TABLES, *_LIST_TABLES, "occurrences")


def extract_tables(
    inputs: Flow[Input], job: Job, references: ReferenceInputs = (), replacing: Replacing | None = None
) -> Chunks:
    batches, unread = pack_batches(inputs, job)
    batches, refused = catalogue(batches, unread, job, replacing or Replacing())
    segments: Sequence[StoredSegment] = ()
    rejected = [unread, refused]
    if references:
        tokenized, more = tokenize_references(inputs.beside("References", references), job)
        segments, rejected = tokenized.whole(), rejected + more
    if job.settings.scope == "corpus":
        tables = _tables_of(batches, segments, job)
    else:
        documents = batches.map("Key by document", _by_document).group("Group by document")
        tables = documents.split("Extract documents", _TABLES, _extract_documents, segments, job)
    for name in BILINGUAL_TABLES:
        if name not in tables:
            tables[name] = tables["lists"].map(f"No {name}", _nothing)
    return tables | {"rejected": tables["rejected"].join("All rejected", *rejected)}


def _tables_of(batches: Flow[Batch], references: Sequence[StoredSegment], job: Job) -> Chunks:
    """From batches that hold all there is of their lists."""
    segments, tables = tokenize(batches, job)
    steps = Steps()
    rankings = run_steps(steps, job.method.whole_plan(steps), segments, references, job)
    counted = segments.whole() if job.kept_segments else ()
    tables |= rankings.split("Tables", (*_LIST_TABLES, "listings", "totals"), _chunks_of, counted, job)
    totals = tables.pop("totals")
    if job.kept_segments:
        tables["segments"] = tables["segments"].join("Segments and totals", totals)
    listings = tables.pop("listings")
    every = listings.whole()
    tables["occurrences"] = segments.map("Find occurrences", _occurrences, every, job)
    if job.settings.scope == "corpus" and not job.settings.language:
        tables |= listings.split("Translate", BILINGUAL_TABLES, translate, every, segments.whole(), job)
    return tables


def _chunks_of(
    stored: Stored[Ranking], segments: Iterable[StoredSegment], job: Job
) -> Iterator[tuple[str, Any]]:
    lists, tables, finder, totals = stored.take()
    if totals and job.kept_segments:
        yield "totals", keep(totals, lists, segments, job)
    yield from tables.items()
    listed = Listed(lists, finder, tables["terms"].select(LISTED_COLUMNS))
    yield "listings", (lists.language, job.scratch.broadcast(listed, lists.language))


def _occurrences(segment: StoredSegment, listings: Iterable[Listing], job: Job) -> Iterator[pa.Table]:
    if job.settings.occurrences and (stored := dict(listings).get(segment.language)):
        lists, finder, _ = stored.load()
        yield finder.occurrences(content_of(segment, lists, job))
    job.report("FindOccurrences", segment.size.words)


def _nothing(_: pa.Table) -> Iterable[pa.Table]:
    return ()


def _by_document(batch: Batch) -> Iterator[tuple[int, Batch]]:
    """The pieces of a long text meet. Any other batch stays alone."""
    assert batch.verdicts
    verdicts = batch.verdicts.load()
    yield int(owners_of(verdicts["document"])[0]) if verdicts["owner"][0].as_py() else batch.id, batch


def _extract_documents(
    group: tuple[int, Iterable[Batch]], references: Sequence[StoredSegment], job: Job
) -> Iterator[tuple[str, Any]]:
    """These lists need nothing from other batches, so one worker runs the rest of the plan on them."""
    batches = list(group[1])
    scratch = job.scratch if len(batches) > 1 else Scratch()
    own = replace(job, scratch=scratch, kept_segments=None, reports_passes=False)
    for name, chunks in _tables_of(Loop(batches), references, own).items():
        yield from ((name, chunk) for chunk in values_of(chunks))
