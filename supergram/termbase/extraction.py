"""The whole job in one process, without Beam."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import pyarrow as pa

from supergram.corpus.batches import pack, sort_out
from supergram.corpus.catalog import catalogued
from supergram.corpus.parts import Part, parts_of
from supergram.corpus.tokenizing import tokenize_reference
from supergram.counting.passes import Findings
from supergram.files.systems import Files, LocalFiles
from supergram.methods import size_warning
from supergram.methods.method import Method
from supergram.model.arguments import items_of
from supergram.model.rejection import Rejection
from supergram.model.schemas import SCHEMAS, rejected_table
from supergram.model.settings import Settings
from supergram.plan.lists import Held, NamedChunk, TermList, extract_batches, tokenize_into
from supergram.plan.options import settings_from
from supergram.reading.document import Document
from supergram.reading.local_corpus import Corpus
from supergram.reading.reader import read_source
from supergram.store.manifest import describe_run, totals_of
from supergram.store.notices import SET_ASIDE_COLUMNS, warn_of_rejected, warn_of_set_aside
from supergram.store.ordering import assemble
from supergram.store.references import sources_of
from supergram.termbase.result import Result

Texts = str | Document | Iterable[str | Document]
_TEXTS = "strings, Documents or, for files, supergram.read(path)"
_log = logging.getLogger(__name__)


def extract(texts: Texts, **options: Any) -> Result:
    """The terms of the given strings or Documents. docs/python.md lists the options."""
    rejections: list[Rejection] = []
    settings, batches = _read(texts, options, rejections)
    references = list(read_references(settings, rejections, lambda _: LocalFiles()))
    rejected = ("rejected", rejected_table(rejections))
    result = _result_of(chain([rejected], extract_batches(batches, settings, references)), settings)
    if warning := size_warning(settings.method, result.run["totals"]["words"]):
        _log.warning("%s", warning)
    warn_of_set_aside(result.columns("set_aside", SET_ASIDE_COLUMNS))
    warn_of_rejected(result.rejected)
    return result


def findings_of(texts: Texts, kind: type[Method], **options: Any) -> list[tuple[Method, Findings]]:
    """What a method finds out about each list, before any scoring."""
    rejections: list[Rejection] = []
    settings, batches = _read(texts, options, rejections)
    for rejection in rejections:
        _log.warning("%s: %s", *rejection)
    method = kind(settings)
    lists: dict[str, TermList] = {}
    for batch in batches:
        tokenize_into(lists, batch, method, Held)
    return [(method, one.find([])) for one in lists.values()]


def _read(
    texts: Texts, options: dict[str, Any], rejections: list[Rejection]
) -> tuple[Settings, list[pa.Table]]:
    if isinstance(texts, Corpus):
        fields = {"text_field": texts.fields.text, "id_field": texts.fields.id}
        settings = settings_from(**fields | {name: v for name, v in options.items() if v is not None})
        items = Corpus(texts.sources, settings.fields).stream(parts_of)
    else:
        settings = settings_from(**options)
        listed = [texts] if isinstance(texts, str | Document) else items_of(texts, "texts", _TEXTS)
        items = chain.from_iterable(map(parts_of, listed))
    return settings, batches_of(items, settings, rejections)


def batches_of(
    items: Iterable[Part | Rejection], settings: Settings, rejections: list[Rejection]
) -> list[pa.Table]:
    return catalogued(list(pack(sort_out(items, rejections), settings.batch_size)), settings)


def read_references(
    settings: Settings, rejections: list[Rejection], files_for: Callable[[str], Files]
) -> Iterator[Held]:
    for number, reference in enumerate(settings.reference, 1):
        sources, fields = sources_of(reference, files_for, settings.fields)
        files = (read_source(source, files_for(source.path), fields, parts_of) for source in sources)
        items = chain(chain.from_iterable(files), *map(parts_of, reference.texts))
        for batch in pack(sort_out(items, rejections), settings.batch_size):
            yield from map(Held, tokenize_reference(batch, settings, number))


def _result_of(named_chunks: Iterable[NamedChunk], settings: Settings) -> Result:
    chunks: dict[str, list[pa.Table]] = {name: [] for name in SCHEMAS}
    totals = Counter[str]()
    for name, chunk in named_chunks:
        chunks[name].append(chunk)
        totals.update(totals_of(name, chunk))
    run = describe_run(settings, totals, assemble("lists", chunks["lists"]))
    return Result(
        run, {name: [partial(_columns, chunk) for chunk in tables] for name, tables in chunks.items()}
    )


def _columns(chunk: pa.Table, names: list[str] | None) -> pa.Table:
    return chunk.select(names) if names else chunk
