"""The formats by name. This file stays light, since `--help` lists them."""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from supergram.files.temporary import replacing
from supergram.model.errors import UsageError

if TYPE_CHECKING:
    from supergram.store.tables import Tables

WRITERS = {"csv": "spreadsheets", "xlsx": "spreadsheets", "tbx": "tbx", "tbx3": "tbx", "skos": "skos"}
_EXTENSIONS = {f".{name}": name for name in WRITERS} | {".ttl": "skos"}


def export(
    result: "Tables",
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    subject: str | None = None,
    client: str | None = None,
    **selection: Any,
) -> int:
    """Write the file, and return how many entries it has."""
    from supergram.termbase.exports.glossary import Glossary
    from supergram.termbase.exports.selection import Selection

    if (format := format or _EXTENSIONS.get(Path(path).suffix.lower())) not in WRITERS:
        raise UsageError(
            f"{path}: give --format as one of {', '.join(WRITERS)}, or an extension such as .xlsx."
        )
    write = getattr(import_module(f"supergram.termbase.exports.{WRITERS[format]}"), f"write_{format}")
    with replacing(path) as stream:
        write(glossary := Glossary.of(result, Selection(**selection), subject or "", client or ""), stream)
    return len(glossary.concepts)
