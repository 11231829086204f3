"""What an update has to read: the files in INPUT, held against those that the result has read."""

from collections.abc import Callable, Iterator, Sequence

from supergram.corpus.tokenizing import FOREIGN
from supergram.files.systems import Files
from supergram.model.rejection import Rejection, well_formed
from supergram.reading.reader import READER_VERSION
from supergram.reading.sources import Source, file_of
from supergram.store.known_files import KnownFile, known_files
from supergram.store.moves import Moves, as_known, find_moves
from supergram.store.tables import Tables


class Intake:
    """`present`, `changed` and `to_read` are files by path. A file that has not changed may be read too:

    - to prune it, or to force its text in, if the result may hold what the file no longer does;
    - if a release that read files otherwise has read it, or if its texts may be lost (`read_all`).
    """

    def __init__(
        self,
        old: Tables | None,
        sources: Sequence[Source],
        files_for: Callable[[str], Files],
        *,
        read_leftovers: bool,
        read_all: bool,
    ) -> None:
        self._old = old
        known = known_files(old) if old else {}
        sources = as_known(sources, known)
        self.moves = find_moves(old, known, sources, files_for) if old else Moves()
        self.known = dict(self._moved(known))
        self.present = {well_formed(source.path): source for source in as_known(sources, self.known)}
        self.changed = {
            path
            for path, source in self.present.items()
            if path not in self.known or not source.stamp or self.known[path].stamp != source.stamp
        }
        self.is_stale = bool(old and (read_all or old.run.get("reader_version") != READER_VERSION))
        if self.is_stale:
            self.known = {
                path: file._replace(stamp=file.stamp and f"{file.stamp.removesuffix('-stale')}-stale")
                if file.name
                else file
                for path, file in self.known.items()
            }
        self.to_read = {
            path: source
            for path, source in self.present.items()
            if path in self.changed or self.is_stale or (read_leftovers and self.known[path].has_leftovers)
        }

    def _moved(self, known: dict[str, KnownFile]) -> Iterator[tuple[str, KnownFile]]:
        for path, file in known.items():
            if path in self.moves.files:
                _, path, name = self.moves.files[path]
                file = KnownFile(path, name, "", file.has_leftovers)
            yield path, file

    def files_after(self, keep: Callable[[str], bool]) -> Iterator[KnownFile]:
        """`keep` chooses among those that are not in INPUT."""
        for path, file in self.known.items():
            if path not in self.to_read and (path in self.present or keep(path)):
                yield file
        # Even a pruning leaves the documents of a file that it could not read, so none is known to be clean.
        yield from (KnownFile.of(source, path in self.known) for path, source in self.to_read.items())

    def standing_rejections(self, *, prune: bool) -> Iterator[Rejection]:
        """Those of files that are not read again. The references' and the languages' are found anew."""
        standing = (self.present if prune else self.known).keys() - self.to_read.keys()
        for row in self._old.rejected.to_pylist() if self._old else ():
            if file_of(row["source"], standing) and not row["reason"].endswith(FOREIGN):
                yield Rejection(**row)
