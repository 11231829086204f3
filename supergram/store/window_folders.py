"""Writes the result of each window to OUT/windows, and what is in no window beside them."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import pyarrow as pa

from supergram.files.systems import is_remote
from supergram.files.temporary import replacing
from supergram.model.folder_names import WINDOWS
from supergram.model.schemas import SCHEMAS
from supergram.model.settings import Settings
from supergram.store.folder import ResultFolder
from supergram.store.generation import Kept
from supergram.store.guard import Consent
from supergram.store.manifest import Manifest, paths_of, totals_of
from supergram.store.parquet_files import as_parquet, read_parquet
from supergram.store.tables import open_result

LATE, UNREAD = "late", "unread"

Chunks = Iterable[tuple[str, pa.Table | Kept]]  # Each with the name of its table.


class _NoCommitError(Exception):
    """Leaves the block that would commit."""


@dataclass(frozen=True)
class WindowWriter:
    """Each method is safe to repeat. A `job` replaces only the windows that it wrote itself.

    Windows are `folded` if their documents are in OUT's own tables already.
    """

    out: ResultFolder
    job: str
    folded: bool = False

    def write(self, name: str, chunks: Chunks, settings: Settings, arrivals: int = 1) -> None:
        """A window only grows, so `chunks` are read only if they come of more `arrivals` than before."""
        folder = self._folder_of(name)
        try:
            with folder.writing(Consent(force=True)) as generation:
                if (folder.manifest() or {}).get("arrivals", 0) >= arrivals:
                    raise _NoCommitError
                receipts = [
                    generation.write(table, chunk)
                    for table, chunk in chunks
                    if isinstance(chunk, Kept) or len(chunk)
                ]
                manifest = generation.seal(receipts, settings)
                if not manifest["totals"]["documents"]:  # No result is without documents.
                    self.write_beside(UNREAD, open_result(folder.path, manifest, folder.files).rejected, name)
                    raise _NoCommitError
                marks = {"job": self.job, "arrivals": arrivals, "folded": self.folded}
                generation.write_manifest(manifest | marks)
        except _NoCommitError:
            if not folder.manifest():
                folder.files.remove(folder.path)

    def write_beside(self, folder: str, table: pa.Table, window: str) -> None:
        """To LATE or UNREAD. The file is named after its window and content, and appears whole."""
        if not len(table):
            return
        content, files = as_parquet(table), self.out.files
        path = f"{self.out.path}/{folder}/part-{window}-{hashlib.sha256(content).hexdigest()[:24]}.parquet"
        if not files.exists(path):
            with files.create(path) if is_remote(path) else replacing(path) as file:
                file.write(content)

    def _folder_of(self, name: str) -> ResultFolder:
        """A job that starts within a window lacks what the last one had of it, so it writes beside that."""
        paths = (f"{self.out.path}/{WINDOWS}/{name}" + f"-{number}" * (number > 1) for number in count(1))
        return next(
            folder
            for folder in (ResultFolder(path, self.out.files_for) for path in paths)
            if not (manifest := folder.manifest()) or manifest.get("job") == self.job
        )


def chunks_in(folder: ResultFolder, manifest: Manifest) -> Iterator[tuple[str, Kept]]:
    """The files of a result, for a window to take over."""
    for table in SCHEMAS:
        for path in paths_of(folder.path, manifest, table):
            yield table, Kept(path, totals_of(table, read_parquet(path, folder.files)))
