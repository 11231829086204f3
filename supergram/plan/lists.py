"""Runs a method over batches that hold all there is of their lists: a corpus, or whole documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import pyarrow as pa

from supergram.corpus.batches import owner_of
from supergram.corpus.segment import Segment, Size, merits_a_list, total_size
from supergram.corpus.tokenizing import tokenize_batch
from supergram.counting.passes import Findings, stages_of
from supergram.counting.windows import Content
from supergram.methods import method_for
from supergram.methods.method import Method
from supergram.model.settings import Settings

NamedChunk = tuple[str, pa.Table]


class Shelved(Protocol):
    """A segment between passes, in memory or in a file."""

    @property
    def language(self) -> str: ...

    @property
    def size(self) -> Size: ...

    def fetch(self) -> Segment: ...


class Held:
    def __init__(self, segment: Segment) -> None:
        self._segment, self.language, self.size = segment, segment.language, segment.size

    def fetch(self) -> Segment:
        return self._segment


Shelve = Callable[[Segment], Shelved]


@dataclass
class TermList:
    """The segments that give one list of terms."""

    method: Method
    language: str
    document: str | None
    segments: list[Shelved] = field(default_factory=list)

    def find(self, references: Sequence[Shelved]) -> Findings:
        method = self.method
        references = [segment for segment in references if segment.language == self.language]
        sizes = (total_size(segment.size for segment in side) for side in (self.segments, references))
        findings = method.begin(self.language, *sizes)
        for stage in stages_of(method.steps):
            contents = (
                (method.content(one.fetch()) for one in references)
                if stage.reads_reference
                else self._contents()
            )
            findings = stage.run(contents, findings)
        return findings

    def extract(self, references: Sequence[Shelved]) -> Iterator[NamedChunk]:
        if not merits_a_list(total_size(segment.size for segment in self.segments)):
            return
        tables, finder = self.method.rank(self.find(references), self.document)
        yield from tables.items()
        if finder:
            yield from (("occurrences", finder.occurrences(content)) for content in self._contents())

    def _contents(self) -> Iterator[Content]:
        yield self._first
        yield from (self.method.content(segment.fetch()) for segment in self.segments[1:])

    @cached_property
    def _first(self) -> Content:
        """Kept between passes, since most documents are one segment."""
        return self.method.content(self.segments[0].fetch())


def tokenize_into(
    lists: dict[str, TermList], batch: pa.Table, method: Method, shelve: Shelve
) -> list[NamedChunk]:
    """Add a batch's segments to the list of their language. Returns the chunks that the batch alone gives."""
    segments, tables = tokenize_batch(batch, method.settings, with_marks=method.finds_marks)
    document = batch["document"][0].as_py() if method.settings.scope == "document" else None
    for segment in segments:
        lists.setdefault(segment.language, TermList(method, segment.language, document))
        lists[segment.language].segments.append(shelve(method.viewed(segment)))
    return list(tables.items())


def extract_batches(
    batches: Iterable[pa.Table], settings: Settings, references: Sequence[Shelved], shelve: Shelve = Held
) -> Iterator[NamedChunk]:
    """The chunks of every table. `shelve` puts away the segments of what may not fit in memory."""
    method = method_for(settings)
    if settings.scope == "corpus":
        yield from _extract_lists(method, batches, references, shelve)
        return
    long_documents: dict[int, dict[str, TermList]] = defaultdict(dict)
    for batch in batches:
        if owner := owner_of(batch):
            yield from tokenize_into(long_documents[owner], batch, method, shelve)
            continue
        chunks = defaultdict(list)
        for row in range(len(batch)):
            for name, chunk in _extract_lists(method, [batch.slice(row, 1)], references, Held):
                chunks[name].append(chunk)
        yield from ((name, pa.concat_tables(tables).combine_chunks()) for name, tables in chunks.items())
    for lists in long_documents.values():
        for one in lists.values():
            yield from one.extract(references)


def _extract_lists(
    method: Method, batches: Iterable[pa.Table], references: Sequence[Shelved], shelve: Shelve
) -> Iterator[NamedChunk]:
    lists: dict[str, TermList] = {}
    for batch in batches:
        yield from tokenize_into(lists, batch, method, shelve)
    for one in lists.values():
        yield from one.extract(references)
