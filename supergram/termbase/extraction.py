"""The whole job in one process, without Beam."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import pyarrow as pa

from supergram.corpus.segment import Segment
from supergram.counting.steps import Steps
from supergram.files.systems import local_files
from supergram.methods import size_warning
from supergram.methods.method import Method
from supergram.model.arguments import items_of
from supergram.model.schemas import SCHEMAS
from supergram.model.settings import Settings
from supergram.plan.batching import Input, StoredSegment, pack_batches
from supergram.plan.cataloguing import Replacing, catalogue
from supergram.plan.flow import Flow
from supergram.plan.job import Job
from supergram.plan.loop import Loop, values_of
from supergram.plan.options import settings_from
from supergram.plan.scratch import Scratch
from supergram.plan.segmenting import tokenize
from supergram.plan.stages import run_steps
from supergram.plan.whole_plan import extract_tables
from supergram.reading.document import Document
from supergram.reading.file_groups import FileGroup
from supergram.reading.local_corpus import Corpus
from supergram.store.manifest import describe_run, totals_of
from supergram.store.notices import (
    SET_ASIDE_COLUMNS,
    WARNING_COLUMNS,
    warn_of_documents,
    warn_of_rejected,
    warn_of_set_aside,
)
from supergram.store.ordering import assemble
from supergram.store.references import reference_inputs
from supergram.termbase.result import Result

M = TypeVar("M", bound=Method)
T = TypeVar("T")
Texts = str | Document | Iterable[str | Document]
_TEXTS = "strings, Documents or, for files, supergram.read(path)"
_log = logging.getLogger(__name__)


def extract(texts: Texts, **options: Any) -> Result:
    """The terms of the given strings or Documents. docs/python.md lists the options."""
    settings, inputs = _inputs(texts, options)
    tables = extract_tables(inputs, Job(settings, Scratch()), reference_inputs(settings, local_files))
    result = _result_of({name: list(values_of(chunks)) for name, chunks in tables.items()}, settings)
    if warning := size_warning(settings.method, result.run["totals"]["words"]):
        _log.warning("%s", warning)
    warn_of_documents(result.columns("documents", WARNING_COLUMNS))
    warn_of_set_aside(result.columns("set_aside", SET_ASIDE_COLUMNS))
    warn_of_rejected(result.rejected)
    return result


def evidence_of(
    texts: Texts, kind: type[M], gather: Callable[[M, Steps], T], **options: Any
) -> tuple[M, list[T]]:
    """The method, and what its passes find in each language before any scoring. For learning weights."""
    settings, inputs = _inputs(texts, options)
    job, steps = Job(settings, Scratch(), kind=kind), Steps()
    method = kind(settings)
    segments, tables = _first_steps(inputs, job)
    warn_of_rejected(assemble("rejected", tables["rejected"]))
    found = run_steps(steps, gather(method, steps), segments, (), job)
    return method, [stored.take() for stored in values_of(found)]


def tokenized(texts: Texts, **options: Any) -> tuple[Result, list[Segment], Settings]:
    """The tables that need no counting, and the segments."""
    settings, inputs = _inputs(texts, options)
    segments, tables = _first_steps(inputs, Job(settings, Scratch()))
    return (
        _result_of(tables | {"lists": []}, settings),
        [one.segment.load() for one in segments.whole()],
        settings,
    )


def _first_steps(inputs: Loop[Input], job: Job) -> tuple[Flow[StoredSegment], dict[str, list[pa.Table]]]:
    batches, unread = pack_batches(inputs, job)
    segments, flows = tokenize(catalogue(batches, unread, job, Replacing())[0], job)
    tables = {name: list(values_of(chunks)) for name, chunks in flows.items()}
    return segments, tables | {"rejected": [*values_of(unread), *tables["rejected"]]}


def _inputs(texts: Texts, options: dict[str, Any]) -> tuple[Settings, Loop[Input]]:
    if isinstance(texts, Corpus):
        fields = {"text_field": texts.fields.text, "id_field": texts.fields.id}
        settings = settings_from(**fields | {name: v for name, v in options.items() if v is not None})
        return settings, Loop([FileGroup(texts.sources, settings.fields)])
    settings = settings_from(**options)
    return settings, Loop([texts] if isinstance(texts, str | Document) else items_of(texts, "texts", _TEXTS))


def _result_of(chunks: dict[str, list[pa.Table]], settings: Settings) -> Result:
    totals = Counter[str]()
    for name, tables in chunks.items():
        for chunk in tables:
            totals.update(totals_of(name, chunk))
    run = describe_run(settings, totals, assemble("lists", chunks["lists"]))
    return Result(
        run, {name: [partial(_columns, chunk) for chunk in chunks.get(name, ())] for name in SCHEMAS}
    )


def _columns(chunk: pa.Table, names: list[str] | None) -> pa.Table:
    return (chunk.select(names) if names else chunk).replace_schema_metadata()
