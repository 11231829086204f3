"""What `run.json` says of a result."""

import json
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.files.systems import Files
from supergram.model.errors import DamagedResultError, SupergramError
from supergram.model.folder_names import FORMAT_VERSION, MANIFEST, is_generation
from supergram.model.schemas import SCHEMAS, STORE_SCHEMAS
from supergram.model.settings import Settings
from supergram.model.version import VERSION

Manifest = dict[str, Any]

_NEWER_TABLES = ("equivalents", "alignments")


def totals_of(name: str, chunk: pa.Table) -> Counter[str]:
    """What a chunk of a table adds to the totals."""
    if name not in ("documents", "set_aside"):
        return Counter({name: len(chunk)})
    first_rows = len(chunk) and int(np.count_nonzero(chunk["offset"].to_numpy() == 0))
    if name == "set_aside":
        return Counter(set_aside=first_rows)
    return Counter(documents=first_rows, words=pc.sum(chunk["words"], min_count=0).as_py())


def describe_run(settings: Settings, totals: Counter[str], lists: pa.Table) -> Manifest:
    return {
        "format_version": FORMAT_VERSION,
        "supergram_version": VERSION,
        "settings": settings.to_json(),
        "threshold": pc.max(lists["threshold"]).as_py(),
        "totals": {name: totals[name] for name in ("words", *SCHEMAS)},
    }


def generation_of(manifest: Manifest) -> str:
    """The name of the generation that holds the tables."""
    path: str = manifest["tables"]["terms"]["path"]
    return path.split("/")[1]


def paths_of(folder: str, manifest: Manifest, table: str) -> list[str]:
    listed = manifest["tables"][table]
    return [f"{folder}/{listed['path']}/{file}" for file in listed["files"]]


def read_manifest(folder: str, files: Files) -> Manifest:
    path = f"{folder}/{MANIFEST}"
    try:
        with files.open(path) as stream:
            manifest: Manifest = json.load(stream)
        if not (is_newer := manifest["format_version"] > FORMAT_VERSION):
            _check_fields(manifest)
            _add_newer_tables(manifest)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise DamagedResultError(
            f"{path}: damaged, or not written by Supergram. Restore it from a backup, "
            "or start afresh with `extract --force`."
        ) from error
    if is_newer:
        raise SupergramError(
            f"{folder}: written in format {manifest['format_version']}, and this Supergram reads up to "
            f"{FORMAT_VERSION}. Upgrade Supergram."
        )
    return manifest


def _check_fields(manifest: Manifest) -> None:
    names = [name for name in (generation_of(manifest), manifest.get("parent")) if name is not None]
    tables = [name for name in SCHEMAS if name not in _NEWER_TABLES]
    numbers = [manifest["run"], *(manifest["totals"][name] for name in ("words", *tables))]
    paths = [paths_of("", manifest, table) for table in (*tables, *STORE_SCHEMAS)]
    is_sound = all(map(is_generation, names)) and all(isinstance(number, int) for number in numbers)
    if not (is_sound and all(paths) and {"method", "scope", "text_field"} <= manifest["settings"].keys()):
        raise ValueError


def _add_newer_tables(manifest: Manifest) -> None:
    """In format 1 they are empty."""
    generation = manifest["tables"]["terms"]["path"].rpartition("/")[0]
    for name in _NEWER_TABLES:
        manifest["tables"].setdefault(name, {"path": f"{generation}/{name}", "files": []})
        manifest["totals"].setdefault(name, 0)
