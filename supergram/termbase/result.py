"""A result in Python: the same object from `extract` and from `load`."""

import os
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from supergram.files.systems import Files, LocalFiles
from supergram.model.arguments import path_of
from supergram.model.errors import DamagedResultError
from supergram.store.lineage import result_manifest
from supergram.store.tables import Tables, chunks_in

if TYPE_CHECKING:
    from supergram.termbase.annotation import Annotator

_SHOWN, _ROWS_SHOWN = ["rank", "term", "language", "kind", "frequency", "documents", "score"], 20


class Result(Tables):
    """The tables, and what can be made of them."""

    def annotate(self, text: str, language: str | None = None) -> pa.Table:
        """The `term`, `language`, `start` and `end` of each accepted or known term in a new text."""
        return self._annotator.annotate(text, language)

    @cached_property
    def _annotator(self) -> "Annotator":
        from supergram.termbase.annotation import Annotator

        return Annotator(self.terms, self.run)

    def export(self, path: str | os.PathLike[str], format: str | None = None, **selection: Any) -> int:
        """As `supergram export`, with its options. Returns the number of entries."""
        from supergram.termbase.exports.writers import export

        return export(self, path, format, **selection)

    def report(self, path: str | os.PathLike[str], **options: Any) -> int:
        """As `supergram report`, with its options. Returns the number of terms on the page."""
        from supergram.termbase.exports.review_page import write_report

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
            return Result(manifest, chunks_in(folder, manifest, files))
        except DamagedResultError:
            previous, manifest = manifest, result_manifest(folder, files)
            if manifest == previous:  # Otherwise a run committed in between.
                raise
