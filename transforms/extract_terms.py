"""The whole extraction as one transform."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from supergram.corpus.catalog import owners_of
from supergram.counting.passes import stages_of
from supergram.methods import method_for
from supergram.model.arguments import wrong_type
from supergram.model.schemas import SCHEMAS
from supergram.model.settings import Settings
from supergram.plan.options import settings_from
from supergram.store.generation import Kept
from supergram.store.manifest import totals_of
from transforms import progress
from transforms.batching import BatchDocuments, Input, StoredBatch
from transforms.cataloguing import Catalogue, Replacing
from transforms.passes import BeginLists, RunPasses
from transforms.references import ReadReferences
from transforms.scoring import FindOccurrences, ScoreTerms
from transforms.scratch import Scratch
from transforms.streaming import ExtractWindows, is_streamed
from transforms.tokenizing import StoredSegment, Tokenize
from transforms.units import extract_units

Tables = dict[str, beam.PCollection]


@dataclass(frozen=True)
class Plan:
    """What a job knows of its run that a transform cannot. The job removes `scratch`."""

    scratch: Scratch
    store: Scratch | None = None
    catalog_shards: int = 16
    replacing: Replacing = field(default_factory=Replacing)

    @classmethod
    def default(cls, pipeline: beam.Pipeline) -> "Plan":
        """In one process, shards of the catalog would only add shuffles."""
        scratch = Scratch.of(pipeline)
        return cls(scratch, catalog_shards=1) if scratch.is_in_process else cls(scratch)


class ExtractTerms(beam.PTransform):
    """From strings or Documents to a dict of tables, each a PCollection of `pyarrow.Table` chunks.

    It takes the options of `supergram.extract`. Between passes, work waits in a folder under
    `--temp_location`, which every worker must reach.
    """

    def __init__(self, settings: Settings | None = None, *, plan: Plan | None = None, **options: Any) -> None:
        super().__init__()
        if not isinstance(settings, Settings | None):
            raise wrong_type("settings", "options by name", settings)
        self._settings, self._plan = settings or settings_from(**options), plan

    def expand(self, documents: beam.PCollection[Input]) -> Tables:
        if is_streamed(documents):
            return documents | ExtractWindows(self._settings)
        settings, pipeline = self._settings, documents.pipeline
        plan = self._plan or Plan.default(pipeline)
        batches, unread = documents | BatchDocuments(settings.batch_size, plan.scratch)
        batches, refused = batches | Catalogue(
            settings, plan.scratch, plan.catalog_shards, unread, plan.replacing
        )
        references, rejected = None, [unread, refused]
        if settings.reference:
            references, unread = pipeline | ReadReferences(settings, plan.scratch)
            rejected.append(unread)
        by_scope = _ExtractCorpus if settings.scope == "corpus" else _ExtractEachDocument
        tables: Tables = batches | by_scope(settings, plan, references)
        if not self._plan:
            tables | _RemoveWhenDone(plan.scratch)
        tables["rejected"] = [*rejected, tables["rejected"]] | "AllRejected" >> beam.Flatten()
        for name in ("documents", "rejected"):
            tables[name] | f"Count {name}" >> beam.Map(_count, name)
        return tables | {"settings": pipeline | "Settings" >> beam.Create([settings])}


class _Extraction(beam.PTransform):
    def __init__(self, settings: Settings, plan: Plan, references: beam.PCollection | None) -> None:
        super().__init__(type(self).__name__.lstrip("_"))
        self._settings, self._references = settings, references
        self._scratch, self._store = plan.scratch, plan.store


class _ExtractCorpus(_Extraction):
    def expand(self, batches: beam.PCollection[StoredBatch]) -> Tables:
        method = method_for(self._settings)
        segments, tables = batches | Tokenize(method, self._scratch, self._store)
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
        extract = beam.FlatMap(_extract, self._settings, self._scratch, references).with_outputs(*SCHEMAS)
        outputs = (
            batches
            | "ByDocument" >> beam.Map(_by_document)
            | "Group" >> beam.GroupByKey()
            | "Extract" >> extract
        )
        return {name: outputs[name] for name in SCHEMAS}


def _count(chunk: Any, name: str) -> None:
    """The metrics `documents`, `words` and `rejected`."""
    for total, amount in (chunk.totals if isinstance(chunk, Kept) else totals_of(name, chunk)).items():
        Metrics.counter("supergram", total).inc(amount)


def _by_document(batch: StoredBatch) -> tuple[int, StoredBatch]:
    """The pieces of a long text meet. Any other batch stays alone."""
    assert batch.verdicts
    verdicts = batch.verdicts.get()
    return int(owners_of(verdicts["document"])[0]) if verdicts["owner"][0].as_py() else batch.id, batch


def _extract(
    group: tuple[int, Iterable[StoredBatch]],
    settings: Settings,
    scratch: Scratch,
    references: list[StoredSegment],
) -> Iterator[Any]:
    units = ((batch.id, batch.fetch()) for batch in group[1])
    for name, chunk in extract_units(units, settings, references, partial(StoredSegment.of, scratch=scratch)):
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
            beam.pvalue.AsIter(chunks | f"Await {name}" >> beam.FlatMap(lambda _: ()))
            for name, chunks in tables.items()
        ]
        start = tables["terms"].pipeline | beam.Create([self._scratch])
        return start | beam.Map(lambda scratch, *_: scratch.remove(), *done)
