"""The whole extraction as one transform."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.metrics import Metrics

from supergram.counting.passes import stages_of
from supergram.lists import extract_batches
from supergram.methods import method_for
from supergram.results.manifest import totals_of
from supergram.results.tables import SCHEMAS
from supergram.settings import Settings
from transforms import progress
from transforms.batching import BatchDocuments, Input, StoredBatch
from transforms.passes import BeginLists, RunPasses
from transforms.references import ReadReferences
from transforms.scoring import FindOccurrences, ScoreTerms
from transforms.scratch import Scratch
from transforms.tokenizing import StoredSegment, Tokenize

Tables = dict[str, beam.PCollection]


class ExtractTerms(beam.PTransform):
    """From strings or Documents to a dict of tables, each a PCollection of `pyarrow.Table` chunks.

    It takes the options of `supergram.extract`. Work waits between passes in `scratch`, which every
    worker must reach and the caller removes; by default, in a folder under `--temp_location`.
    """

    def __init__(
        self, settings: Settings | None = None, *, scratch: str | None = None, **options: Any
    ) -> None:
        super().__init__()
        self._settings = settings or Settings.from_options(**options)
        self._scratch = scratch

    def expand(self, documents: beam.PCollection[Input]) -> Tables:
        settings = self._settings
        scratch = (
            Scratch(self._scratch)
            if self._scratch
            else Scratch.in_temp_location(documents.pipeline) or Scratch.local()
        )
        batches, unread = documents | BatchDocuments(settings, scratch)
        by_scope = _ExtractCorpus if settings.scope == "corpus" else _ExtractEachDocument
        references, rejected = None, [unread]
        if settings.reference:
            references, unread = documents.pipeline | ReadReferences(settings, scratch)
            rejected.append(unread)
        tables: Tables = batches | by_scope(settings, scratch, references)
        run = documents.pipeline | "Settings" >> beam.Create([settings])
        if not self._scratch:
            tables | _RemoveWhenDone(scratch)
        tables["rejected"] = [*rejected, tables["rejected"]] | "AllRejected" >> beam.Flatten()
        for name in ("documents", "rejected"):
            tables[name] | f"Count {name}" >> beam.Map(_count, name)
        return tables | {"settings": run}


class _Extraction(beam.PTransform):
    def __init__(self, settings: Settings, scratch: Scratch, references: beam.PCollection | None) -> None:
        super().__init__(type(self).__name__.lstrip("_"))
        self._settings, self._scratch, self._references = settings, scratch, references


class _ExtractCorpus(_Extraction):
    def expand(self, batches: beam.PCollection[StoredBatch]) -> Tables:
        method = method_for(self._settings)
        segments, tables = batches | Tokenize(method, self._scratch)
        findings = segments | BeginLists(method, self._scratch, self._references)
        for number, stage in enumerate(stages_of(method.steps), 1):
            label = f"{number} {type(stage.passes[0]).__name__}"
            scanned = self._references if stage.reads_reference else segments
            findings = scanned | label >> RunPasses(stage, method, self._scratch, findings)
        scored = findings | ScoreTerms(method, self._scratch)
        occurrences = segments | FindOccurrences(method, scored.pop("finders"))
        return tables | scored | {"occurrences": occurrences}


class _ExtractEachDocument(_Extraction):
    """A document's list needs nothing from the others, so one worker runs the library on it."""

    def expand(self, batches: beam.PCollection[StoredBatch]) -> Tables:
        references = beam.pvalue.AsList(self._references) if self._references else []
        outputs = (
            batches
            | "ByDocument" >> beam.Map(lambda batch: (batch.owner or batch.id, batch))
            | "Group" >> beam.GroupByKey()
            | "DropKeys" >> beam.Values()
            | "Extract"
            >> beam.FlatMap(_extract, self._settings, self._scratch, references).with_outputs(*SCHEMAS)
        )
        return {name: outputs[name] for name in SCHEMAS}


def _count(chunk: pa.Table, name: str) -> None:
    """The metrics `documents`, `words` and `rejected`."""
    for total, amount in totals_of(name, chunk).items():
        Metrics.counter("supergram", total).inc(amount)


def _extract(
    batches: Iterable[StoredBatch], settings: Settings, scratch: Scratch, references: list[StoredSegment]
) -> Iterator[Any]:
    shelve = partial(StoredSegment.of, scratch=scratch)
    for name, chunk in extract_batches((batch.fetch() for batch in batches), settings, references, shelve):
        yield beam.pvalue.TaggedOutput(name, chunk)
        if name == "documents":
            progress.report(progress.TOKENIZE, len(chunk))


class _RemoveWhenDone(beam.PTransform):
    def __init__(self, scratch: Scratch) -> None:
        super().__init__("RemoveScratch")
        self._scratch = scratch

    def expand(self, tables: Tables) -> beam.PCollection[None]:
        # Empty side inputs: they hold nothing, and are ready only when the tables are complete.
        done = [
            beam.pvalue.AsIter(
                chunks
                | f"Await {name}" >> beam.FlatMap(lambda _: ())
                | f"Window {name}" >> beam.WindowInto(beam.window.GlobalWindows())
            )
            for name, chunks in tables.items()
        ]
        start = tables["terms"].pipeline | beam.Create([self._scratch])
        return start | beam.Map(lambda scratch, *_: scratch.remove(), *done)
