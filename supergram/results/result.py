"""A result in Python: the same object from `extract` and from `load`."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime
from functools import cached_property, partial
from html import escape
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from supergram.arguments import path_of
from supergram.errors import DamagedResultError, UsageError
from supergram.files import Files, LocalFiles, is_remote
from supergram.legal.provisions import Provisions
from supergram.results.lineage import result_manifest
from supergram.results.manifest import Manifest, paths_of
from supergram.results.parquet import naming_damage
from supergram.results.tables import SCHEMAS, assemble

if TYPE_CHECKING:
    from supergram.annotation import Annotator

_SHOWN, _ROWS_SHOWN = ["rank", "term", "language", "kind", "frequency", "documents", "score"], 20
Chunk = Callable[[list[str] | None], pa.Table]  # Gives the named columns, or all.
_ENCODED = ("document", "language", "term")


class Result:
    """Each table is a `pyarrow.Table`, put together on first use. `run` is what `run.json` holds."""

    def __init__(self, run: Manifest, chunks: dict[str, Sequence[Chunk]]) -> None:
        self.run = run
        self._chunks = chunks
        self._tables: dict[str, pa.Table] = {}
        self._provisions: dict[str, Provisions] = {}

    @property
    def terms(self) -> pa.Table:
        return self.table("terms")

    @property
    def occurrences(self) -> pa.Table:
        return self.table("occurrences")

    @property
    def documents(self) -> pa.Table:
        return self.table("documents")

    @property
    def abbreviations(self) -> pa.Table:
        return self.table("abbreviations")

    @property
    def definitions(self) -> pa.Table:
        return self.table("definitions")

    @property
    def changes(self) -> pa.Table:
        return self.table("changes")

    @property
    def set_aside(self) -> pa.Table:
        return self.table("set_aside")

    @property
    def lists(self) -> pa.Table:
        return self.table("lists")

    @property
    def rejected(self) -> pa.Table:
        return self.table("rejected")

    def changes_since(self, since: date | str) -> pa.Table:
        """The rows of `changes` from that moment on. Without a zone, it is in UTC."""
        try:
            moment = datetime.fromisoformat(since if isinstance(since, str) else since.isoformat())
        except ValueError:
            raise UsageError(f"--since must be a date such as 2027-01-31, not {since!r}.") from None
        times = self.changes["time"]
        earliest = pa.scalar(moment if moment.tzinfo else moment.replace(tzinfo=UTC), times.type)
        return self.changes.filter(pc.greater_equal(times, earliest))

    def largest_language_first(self, rows: pa.Table) -> pa.Table:
        """Within a language, the rows keep their order."""
        languages = self.lists.sort_by([("words", "descending")])["language"].unique()
        return rows.take(pc.sort_indices(pc.index_in(rows["language"], languages)))

    def table(self, name: str) -> pa.Table:
        if name not in self._tables:
            self._tables[name] = self.select(name, lambda chunk: chunk)
        return self._tables[name]

    def select(self, name: str, choose: Callable[[pa.Table], pa.Table]) -> pa.Table:
        """The rows that `choose` keeps of each chunk, without ever holding the whole table."""
        return assemble(name, [choose(chunk(None)) for chunk in self._chunks[name]])

    def columns(self, name: str, columns: list[str]) -> pa.Table:
        """Some columns of a table, with its rows in no order. The others are never read."""
        schema = SCHEMAS[name].empty_table().select(columns).schema
        return pa.concat_tables(
            [schema.empty_table(), *(chunk(columns).cast(schema) for chunk in self._chunks[name])]
        )

    def chunks_of(self, name: str, documents: pa.Array) -> Iterator[pa.Table]:
        """A table's rows for some documents. Of a chunk that has none, only one column is read."""
        for chunk in self._chunks[name]:
            names = chunk(["document"])["document"]
            if len(names) and pc.any(is_wanted := pc.is_in(names, documents)).as_py():
                yield chunk(None).filter(is_wanted).combine_chunks()

    def chunks(self, name: str) -> Iterator[pa.Table]:
        """A table piece by piece, in no order. In `occurrences`, the strings are dictionary-encoded."""
        return filter(len, (chunk(None) for chunk in self._chunks[name]))

    def texts(self, documents: Sequence[str]) -> Iterator[tuple[str, str]]:
        """The name and the whole text of each of the documents."""
        pieces: dict[str, list[tuple[int, str]]] = {}
        for chunk in self.chunks_of("documents", pa.array(documents, pa.string())):
            for row in chunk.select(["document", "whole", "offset", "text"]).to_pylist():
                if row["whole"]:
                    yield row["document"], row["text"]
                else:
                    pieces.setdefault(row["document"], []).append((row["offset"], row["text"]))
        yield from ((name, "".join(text for _, text in sorted(own))) for name, own in pieces.items())

    def provision(self, document: str, offset: int) -> str | None:
        """The provision that holds an offset of a document, such as "Article 4(1)", if it has any."""
        if document not in self._provisions:
            if not (texts := dict(self.texts([document]))):
                raise UsageError(f"{document}: no such document in this result.")
            self._provisions[document] = Provisions(texts[document])
        return self._provisions[document].at(offset)

    def annotate(self, text: str, language: str | None = None) -> pa.Table:
        """The `term`, `language`, `start` and `end` of each accepted or known term in a new text."""
        return self._annotator.annotate(text, language)

    @cached_property
    def _annotator(self) -> "Annotator":
        from supergram.annotation import Annotator

        return Annotator(self.terms, self.run)

    def export(self, path: str | os.PathLike[str], format: str | None = None, **selection: Any) -> int:
        """As `supergram export`, with its options. Returns the number of entries."""
        from supergram.exports.formats import export

        return export(self, path, format, **selection)

    def report(self, path: str | os.PathLike[str], **options: Any) -> int:
        """As `supergram report`, with its options. Returns the number of terms on the page."""
        from supergram.exports.report import write_report

        return write_report(self, path, **options)

    def _repr_html_(self) -> str:
        """The top terms, for a notebook."""
        rows = [
            _SHOWN,
            *(row.values() for row in self.terms.slice(0, _ROWS_SHOWN).select(_SHOWN).to_pylist()),
        ]
        cells = (
            [escape(f"{cell:.3f}" if isinstance(cell, float) else str(cell)) for cell in row] for row in rows
        )
        lines = (
            "<tr>"
            + "".join(f"<t{'d' if at else 'h'}>{cell}</t{'d' if at else 'h'}>" for cell in row)
            + "</tr>"
            for at, row in enumerate(cells)
        )
        return f"<table><caption>{escape(repr(self)[1:-1])}</caption>{''.join(lines)}</table>"

    def __repr__(self) -> str:
        totals = self.run["totals"]
        return f"<Result: {totals['terms']:,} terms from {totals['documents']:,} documents>"


def load(folder: str | os.PathLike[str], files: Files | None = None) -> Result:
    """The result that is in the folder now. A later run into it does not change what was loaded."""
    folder, files = path_of(folder), files or LocalFiles()
    manifest = result_manifest(folder, files)
    while True:
        try:
            return open_result(folder, manifest, files)
        except DamagedResultError:
            previous, manifest = manifest, result_manifest(folder, files)
            if manifest == previous:  # Otherwise a run committed in between.
                raise


def open_result(folder: str, manifest: Manifest, files: Files) -> Result:
    chunks: dict[str, Sequence[Chunk]] = {}
    for name in (*SCHEMAS, "files"):
        paths = paths_of(folder, manifest, name)
        chunks[name] = [partial(_read, name, path, _contents(path, files)) for path in paths]
    return Result(manifest, chunks)


def _contents(path: str, files: Files) -> Callable[[], pa.Buffer | bytes]:
    """A local file is mapped at once, which costs nothing and outlasts its removal."""
    if is_remote(path):
        return partial(_download, path, files)
    with naming_damage(path), pa.memory_map(path) as mapped:
        buffer = mapped.read_buffer()
    return lambda: buffer


def _download(path: str, files: Files) -> bytes:
    with files.open(path) as stream:
        return stream.read()


def _read(
    name: str, path: str, contents: Callable[[], pa.Buffer | bytes], columns: list[str] | None
) -> pa.Table:
    encoded = _ENCODED if name == "occurrences" else None
    with naming_damage(path):
        stream = pa.BufferReader(contents())
        return pq.ParquetFile(stream, read_dictionary=encoded, page_checksum_verification=True).read(columns)
