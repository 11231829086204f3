"""The tables of a result, in memory or in its folder."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from supergram.files.systems import Files, is_remote
from supergram.legal.citing import Act, Citer
from supergram.legal.provisions import Provisions
from supergram.legal.structure import Structure
from supergram.model.errors import UsageError
from supergram.model.schemas import SCHEMAS, conform, no_rows
from supergram.store.manifest import Manifest, paths_of
from supergram.store.ordering import assemble
from supergram.store.parquet_files import naming_damage

Chunk = Callable[[list[str] | None], pa.Table]  # Gives the named columns, or all.
_ENCODED = ("document", "language", "term")


class Tables:
    """Each table is a `pyarrow.Table`, put together on first use. `run` is what `run.json` holds."""

    def __init__(self, run: Manifest, chunks: dict[str, Sequence[Chunk]]) -> None:
        self.run = run
        self._chunks = chunks
        self._tables: dict[str, pa.Table] = {}
        self._citers: dict[str, Citer] = {}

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
    def equivalents(self) -> pa.Table:
        return self.table("equivalents")

    @property
    def alignments(self) -> pa.Table:
        return self.table("alignments")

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

    @cached_property
    def corpus_id(self) -> str:
        """At first a hash of the texts. From then on each commit hands it on."""
        if stored := self.run.get("corpus"):
            return stored
        hashes = sorted(self.columns("documents", ["hash"])["hash"].to_pylist())
        return hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]

    def changes_since(self, since: date | str) -> pa.Table:
        """The rows of `changes` from that moment on. Without a zone, it is in UTC."""
        try:
            moment = datetime.fromisoformat(since if isinstance(since, str) else since.isoformat())
        except ValueError:
            raise UsageError(f"--since must be a date such as 2027-01-31, not {since!r}.") from None
        times = self.changes["time"]
        earliest = pa.scalar(moment if moment.tzinfo else moment.replace(tzinfo=UTC), times.type)
        return self.changes.filter(pc.greater_equal(times, earliest))

    @cached_property
    def source_languages(self) -> set[str]:
        return set(self.columns("equivalents", ["language"])["language"].unique().to_pylist())

    def main_language_first(self, rows: pa.Table) -> pa.Table:
        """The source of the equivalents, or else the largest. Within one, the rows keep their order."""
        by_size = self.lists.sort_by([("words", "descending")])["language"].unique().to_pylist()
        languages = pa.array(sorted(by_size, key=lambda code: code not in self.source_languages), pa.string())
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
            # A chunk of `occurrences` has few names, in dictionaries.
            distinct = (getattr(piece, "dictionary", piece) for piece in names.chunks)
            if any(pc.any(pc.is_in(own, documents)).as_py() for own in distinct) and (
                pc.any(is_wanted := pc.is_in(names, documents)).as_py()
            ):
                yield chunk(None).filter(is_wanted).combine_chunks()

    def chunks(self, name: str) -> Iterator[pa.Table]:
        """A table piece by piece, in no order. In `occurrences`, the strings are dictionary-encoded."""
        return filter(len, (chunk(None) for chunk in self._chunks[name]))

    def texts(self, documents: Sequence[str]) -> Iterator[Citer]:
        """The whole text of each of the documents, with what cites it."""
        pieces: dict[str, list[dict[str, Any]]] = {}
        for chunk in self.chunks_of("documents", pa.array(documents, pa.string())):
            for row in chunk.select([*Act._fields, "whole", "offset", "text", "structure"]).to_pylist():
                if row["whole"]:
                    yield _citer([row])
                else:
                    pieces.setdefault(row["document"], []).append(row)
        yield from (_citer(sorted(own, key=itemgetter("offset"))) for own in pieces.values())

    def provision(self, document: str, offset: int) -> str | None:
        """The provision that holds an offset of a document, such as "Article 4(1)", if it has any."""
        return self._citer(document).provisions.at(offset)

    def citation(self, document: str, offset: int) -> str:
        """The same with the act's name, as a lawyer of its country writes it: "Privacy Act, s. 3"."""
        return self._citer(document).at(offset)

    def _citer(self, document: str) -> Citer:
        if document not in self._citers:
            if not (citer := next(self.texts([document]), None)):
                raise UsageError(f"{document}: no such document in this result.")
            self._citers[document] = citer
        return self._citers[document]


def _citer(pieces: list[dict[str, Any]]) -> Citer:
    text, structure = (
        "".join(one["text"] for one in pieces),
        Structure.from_json(one["structure"] for one in pieces),
    )
    return Citer(Act(*map(pieces[0].__getitem__, Act._fields)), text, Provisions(text, structure))


def open_result(folder: str, manifest: Manifest, files: Files) -> Tables:
    return Tables(manifest, chunks_in(folder, manifest, files))


def chunks_in(folder: str, manifest: Manifest, files: Files) -> dict[str, Sequence[Chunk]]:
    chunks: dict[str, Sequence[Chunk]] = {}
    for name in (*SCHEMAS, "files"):
        paths = paths_of(folder, manifest, name)
        chunks[name] = [partial(_read, name, path, _contents(path, files)) for path in paths]
    return chunks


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
        file = pq.ParquetFile(stream, read_dictionary=encoded, page_checksum_verification=True)
        wanted = columns or (SCHEMAS[name].names if name in SCHEMAS else [])
        if set(wanted) <= set(file.schema_arrow.names):
            return file.read(columns)
        older = file.read(
            None if name == "terms" else [one for one in wanted if one in file.schema_arrow.names]
        )
    return (_with_newer_columns(older) if name == "terms" else conform(name, older)).select(wanted)


def _with_newer_columns(terms: pa.Table) -> pa.Table:
    """Format 1 lacks those that follow from a term's text."""
    from supergram.methods.term_columns import columns_of

    by_language = [no_rows("terms")]
    for language in terms["language"].unique().to_pylist():
        own = terms.filter(pc.equal(terms["language"], language))
        by_language.append(conform("terms", own, **columns_of(own["term"].combine_chunks(), language)))
    return pa.concat_tables(by_language)
