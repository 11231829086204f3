"""What an update takes over from a streaming job: the windows' documents, and what could not be read."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from itertools import dropwhile
from typing import NamedTuple

from supergram.corpus.tokenizing import FOREIGN
from supergram.model.folder_names import TEXT_TABLES, WINDOWS
from supergram.model.rejection import Rejection
from supergram.reading.sources import file_of
from supergram.store.folder import ResultFolder
from supergram.store.known_files import KnownFile
from supergram.store.lineage import find_manifest
from supergram.store.manifest import Manifest
from supergram.store.parquet_files import read_parquet
from supergram.store.stored_batches import StoredBatch, stored_batches
from supergram.store.tables import open_result
from supergram.store.window_folders import UNREAD

_FIRST_ARRIVAL = 2  # After the stored documents, and those of INPUT.
_QUEUES = ("kafka://", "pubsub://")


class _Written(NamedTuple):
    """A window, or without a `manifest` a file of rejections."""

    path: str
    stamp: str
    manifest: Manifest | None = None


class Folding:
    """All from the oldest news on, oldest first. Else a late pane would undo what a later window replaced."""

    def __init__(self, out: ResultFolder, known: Mapping[str, KnownFile], *, is_wanted: bool) -> None:
        self._out = out
        written = sorted(self._listed() if is_wanted else (), key=_window_of)
        self._due = list(
            dropwhile(lambda one: one.path in known and known[one.path].stamp == one.stamp, written)
        )
        self.files = {one.path: KnownFile(one.path, "", one.stamp) for one in self._due}

    def covers(self, path: str) -> bool:
        return path.startswith((f"{self._out.path}/{WINDOWS}/", f"{self._out.path}/{UNREAD}/"))

    def batches(self) -> Iterator[StoredBatch]:
        for arrival, (path, _, manifest) in enumerate(self._due, _FIRST_ARRIVAL):
            for batch in stored_batches(path, manifest, self._out.files_for, arrival) if manifest else ():
                yield StoredBatch(batch.paths, batch.files_for, arrival=arrival)  # Its id may be taken.

    def rejections(self, earlier: list[Rejection], references: Container[str]) -> list[Rejection]:
        """Those that stand after these windows. A file that is read again loses its earlier ones."""
        standing = _by_source(earlier)
        for one in self._due:
            read, rejected = self._sources_and_rejections(one)
            own = _by_source([row for row in rejected if not (row.may_pass and row.source in read)])
            for source in read | own.keys():
                standing[source] = own[source] | (standing[source] if source.startswith(_QUEUES) else set())
        # The references' and the languages' are found anew.
        return sorted(
            row
            for rows in standing.values()
            for row in rows
            if not (file_of(row.source, references) or row.reason.endswith(FOREIGN))
        )

    def _listed(self) -> Iterator[_Written]:
        files, out = self._out.files, self._out.path
        for name in files.names(f"{out}/{WINDOWS}"):
            manifest = find_manifest(path := f"{out}/{WINDOWS}/{name}", files)
            if manifest and not manifest.get("folded"):
                yield _Written(path, manifest["tables"]["terms"]["path"], manifest)
        for name in files.names(f"{out}/{UNREAD}"):
            if name.endswith(".parquet"):
                yield _Written(f"{out}/{UNREAD}/{name}", name)

    def _sources_and_rejections(self, one: _Written) -> tuple[set[str], list[Rejection]]:
        sources: set[str] = set()
        if one.manifest:
            window = open_result(one.path, one.manifest, self._out.files)
            for table in TEXT_TABLES:
                sources.update(window.columns(table, ["source"])["source"].drop_null().unique().to_pylist())
        rejected = window.rejected if one.manifest else read_parquet(one.path, self._out.files)
        return sources, [Rejection(**row) for row in rejected.to_pylist()]


def _window_of(one: _Written) -> str:
    return one.path.rpartition("/")[2].removeprefix("part-")


def _by_source(rejections: list[Rejection]) -> defaultdict[str, set[Rejection]]:
    by_source = defaultdict(set)
    for rejection in rejections:
        by_source[rejection.source].add(rejection)
    return by_source
