"""Shares one large collection among workers."""

from importlib import import_module
from pathlib import PurePosixPath

from supergram.files.systems import Files
from supergram.reading.formats import FORMATS
from supergram.reading.sources import Source

SPAN_BYTES = 32 << 20


def is_splittable(source: Source) -> bool:
    """Other files are streamed by one worker into batches, which all workers then share."""
    return source.size > SPAN_BYTES and _format_of(source) in ("json_lines", "parquet")


def split(source: Source, files: Files) -> list[Source]:
    if not is_splittable(source):
        return [source]
    try:
        with files.open(source.path) as stream:
            spans = import_module(f"supergram.reading.formats.{_format_of(source)}").spans(stream, SPAN_BYTES)
            return [source._replace(span=span) for span in spans] or [source]
    except Exception:  # Then one worker reads it, and reports whatever is wrong with it.
        return [source]


def _format_of(source: Source) -> str | None:
    return FORMATS.get(PurePosixPath(source.name.lower()).suffix)
