"""A result in Python: the same object from `extract` and from `load`."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from supergram.errors import SupergramError, UsageError
from supergram.files import Files, LocalFiles, is_remote
from supergram.legal.provisions import Provisions
from supergram.results.manifest import Manifest, read_manifest
from supergram.results.tables import SCHEMAS, assemble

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

    def texts(self, documents: Sequence[str]) -> dict[str, str]:
        """The whole text of each of the named documents."""
        names = pa.array(documents, pa.string())
        rows = assemble("documents", list(self.chunks_of("documents", names)))
        pieces: dict[str, list[str]] = {}
        for row in rows.select(["document", "text"]).to_pylist():
            pieces.setdefault(row["document"], []).append(row["text"])
        return {name: "".join(texts) for name, texts in pieces.items()}

    def provision(self, document: str, offset: int) -> str | None:
        """The provision that holds an offset of a document, such as "Article 4(1)", if it has any."""
        if document not in self._provisions:
            if not (texts := self.texts([document])):
                raise UsageError(f"{document}: no such document in this result.")
            self._provisions[document] = Provisions(texts[document])
        return self._provisions[document].at(offset)

    def __repr__(self) -> str:
        totals = self.run["totals"]
        return f"<Result: {totals['terms']:,} terms from {totals['documents']:,} documents>"


def load(folder: str | os.PathLike[str], files: Files | None = None) -> Result:
    """The result that is in the folder now. A later run into it does not change what was loaded."""
    folder, files = os.fspath(folder), files or LocalFiles()
    manifest = read_manifest(folder, files)
    while True:
        try:
            return open_result(folder, manifest, files)
        except FileNotFoundError as error:
            previous, manifest = manifest, read_manifest(folder, files)
            if manifest == previous:  # Otherwise a run committed in between.
                raise SupergramError(f"{folder}: a file of the result is missing. Extract again.") from error


def open_result(folder: str, manifest: Manifest, files: Files) -> Result:
    chunks: dict[str, Sequence[Chunk]] = {}
    for name in SCHEMAS:
        table = manifest["tables"][name]
        paths = [f"{folder}/{table['path']}/{file}" for file in table["files"]]
        chunks[name] = [partial(_read, name, path, _contents(path, files)) for path in paths]
    return Result(manifest, chunks)


def _contents(path: str, files: Files) -> Callable[[], pa.Buffer | bytes]:
    """A local file is mapped at once, which costs nothing and outlasts its removal."""
    if is_remote(path):
        return partial(_download, path, files)
    with pa.memory_map(path) as mapped:
        buffer = mapped.read_buffer()
    return lambda: buffer


def _download(path: str, files: Files) -> bytes:
    with files.open(path) as stream:
        return stream.read()


def _read(
    name: str, path: str, contents: Callable[[], pa.Buffer | bytes], columns: list[str] | None
) -> pa.Table:
    encoded = _ENCODED if name == "occurrences" else None
    try:
        return pq.ParquetFile(pa.BufferReader(contents()), read_dictionary=encoded).read(columns)
    except (pa.ArrowInvalid, OSError) as error:
        raise SupergramError(f"{path}: damaged ({error}). Extract again.") from error
