"""The files of a reference corpus, which may be an earlier result."""

from collections.abc import Callable

from supergram.files.systems import Files
from supergram.model.errors import UsageError
from supergram.model.folder_names import MARKER
from supergram.model.settings import IN_MEMORY, Fields, Reference, Settings
from supergram.plan.batching import Input
from supergram.plan.segmenting import ReferenceInputs
from supergram.reading.file_groups import file_groups
from supergram.reading.sources import Source, find_sources
from supergram.store.lineage import result_manifest


def reference_inputs(settings: Settings, files_for: Callable[[str], Files]) -> ReferenceInputs:
    work: list[tuple[int, list[Input]]] = []
    for number, reference in enumerate(settings.reference, 1):
        groups = file_groups(*_sources_of(reference, files_for, settings.fields))
        work += [(number, [group]) for group in groups]
        work.append((number, list(reference.texts)))
    return work


def reference_files(settings: Settings, files_for: Callable[[str], Files]) -> set[str]:
    found = (_sources_of(reference, files_for, settings.fields)[0] for reference in settings.reference)
    return {source.path for sources in found for source in sources}


def _sources_of(
    reference: Reference, files_for: Callable[[str], Files], fields: Fields
) -> tuple[list[Source], Fields]:
    """An earlier result gives its `documents` table, so its files need not be parsed again, or exist."""
    if (path := reference.path) == IN_MEMORY:
        if not reference.texts:
            raise UsageError("The reference was given as texts in Python. Pass --reference again.")
        return [], fields
    if (files := files_for(path)).exists(f"{path}/{MARKER}"):
        table = result_manifest(path, files)["tables"]["documents"]["path"]
        return find_sources([f"{path}/{table}"], files_for), Fields("text", "document")
    if not (sources := find_sources([path], files_for)):
        raise UsageError(f"--reference {path}: there are no files in it.")
    return sources, fields
