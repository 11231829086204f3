"""The whole job in one process, without Beam."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import pyarrow as pa

from supergram.corpus.batches import owner_of, pack, tokenize_batch
from supergram.corpus.names import with_unique_names
from supergram.corpus.parts import Part, parts_of
from supergram.counting.windows import Content
from supergram.methods import method_for
from supergram.methods.method import Method
from supergram.reading.corpus import Corpus
from supergram.reading.document import Document, Rejection
from supergram.results.manifest import describe_run, totals_of
from supergram.results.result import Result
from supergram.results.tables import SCHEMAS, assemble, rejected_table
from supergram.settings import Settings
from supergram.tokens.segment import Segment

T = TypeVar("T")
NamedChunk = tuple[str, pa.Table]
# Puts a segment somewhere between passes, and returns what fetches it.
Shelve = Callable[[Segment], Callable[[], Segment]]


def extract(texts: str | Document | Iterable[str | Document], **options: Any) -> Result:
    """The terms of the given strings or Documents. docs/python.md lists the options."""
    if isinstance(texts, Corpus):
        settings = Settings.from_options(
            **{"text_field": texts.fields.text, "id_field": texts.fields.id} | options
        )
        items = Corpus(texts.sources, settings.fields).stream(parts_of)
    else:
        settings = Settings.from_options(**options)
        given = [texts] if isinstance(texts, str | Document) else texts
        items = (item for text in given for item in parts_of(text))
    rejections: list[Rejection] = []
    batches = with_unique_names(list(pack(sort_out(items, rejections), settings.batch_size)))
    chunks: dict[str, list[pa.Table]] = {name: [] for name in SCHEMAS}
    totals = Counter[str]()
    for name, chunk in [("rejected", rejected_table(rejections)), *extract_batches(batches, settings)]:
        chunks[name].append(chunk)
        totals.update(totals_of(name, chunk))
    run = describe_run(settings, totals, assemble("lists", chunks["lists"]))
    return Result(run, {name: [_held(chunk) for chunk in tables] for name, tables in chunks.items()})


def sort_out(items: Iterable[Part | Rejection], rejections: list[Rejection]) -> Iterator[Part]:
    """The parts. The rejections go to the given list."""
    for item in items:
        if isinstance(item, Rejection):
            rejections.append(item)
        else:
            yield item


def _held(value: T) -> Callable[[], T]:
    return lambda: value


def extract_batches(
    batches: Iterable[pa.Table], settings: Settings, shelve: Shelve = _held
) -> Iterator[NamedChunk]:
    """The chunks of every table, for batches that hold all there is of their lists."""
    method = method_for(settings)
    if settings.scope == "corpus":
        yield from _extract_lists(method, batches, shelve)
        return
    long_documents: dict[int, dict[str, _List]] = defaultdict(dict)
    for batch in batches:
        if owner := owner_of(batch):
            yield _tokenize_into(long_documents[owner], batch, method, shelve)
            continue
        chunks = defaultdict(list)
        for row in range(len(batch)):
            for name, chunk in _extract_lists(method, [batch.slice(row, 1)], _held):
                chunks[name].append(chunk)
        yield from ((name, pa.concat_tables(tables).combine_chunks()) for name, tables in chunks.items())
    for lists in long_documents.values():
        for one_list in lists.values():
            yield from one_list.extract()


def _extract_lists(method: Method, batches: Iterable[pa.Table], shelve: Shelve) -> Iterator[NamedChunk]:
    lists: dict[str, _List] = {}
    for batch in batches:
        yield _tokenize_into(lists, batch, method, shelve)
    for one_list in lists.values():
        yield from one_list.extract()


def _tokenize_into(lists: dict[str, "_List"], batch: pa.Table, method: Method, shelve: Shelve) -> NamedChunk:
    segments, documents = tokenize_batch(batch, method.settings.language)
    document = batch["document"][0].as_py() if method.settings.scope == "document" else None
    for segment in segments:
        lists.setdefault(segment.language, _List(method, segment.language, document)).add(segment, shelve)
    return "documents", documents


class _List:
    """The segments that give one list of terms."""

    def __init__(self, method: Method, language: str, document: str | None) -> None:
        self._method, self._language, self._document = method, language, document
        self._size = Counter[str]()
        self._fetchers: list[Callable[[], Segment]] = []

    def add(self, segment: Segment, shelve: Shelve) -> None:
        self._size.update(segment.size)
        self._fetchers.append(shelve(segment))

    def extract(self) -> Iterator[NamedChunk]:
        method = self._method
        contents: Sequence[Callable[[], Content]] = [
            partial(self._content, fetch) for fetch in self._fetchers
        ]
        if len(contents) == 1:
            contents = [_held(contents[0]())]
        findings = method.begin(self._language, self._size["words"], self._size["documents"])
        for step in method.passes:
            findings = step.run((content() for content in contents), findings)
        terms, summary, finder = method.rank(findings, self._document)
        yield "terms", terms
        yield "lists", summary
        if finder:
            yield from (("occurrences", finder.occurrences(content())) for content in contents)

    def _content(self, fetch: Callable[[], Segment]) -> Content:
        return self._method.content(fetch())
