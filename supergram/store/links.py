"""The one step that makes a generation the result: a link on a disk, and elsewhere a copy of `run.json`."""

import os

from supergram.files.systems import is_remote
from supergram.model.folder_names import CURRENT, GENERATIONS, MANIFEST
from supergram.model.schemas import SCHEMAS
from supergram.store.generation import Generation


def point_to(generation: Generation) -> None:
    out, files = generation.out, generation.files
    if is_remote(out):
        _copy_manifest(generation, f"{out}/{MANIFEST}")
        return
    staged = f"{out}/{GENERATIONS}/.next"
    files.remove(staged)
    try:
        os.symlink(_target(GENERATIONS, generation.name), staged, target_is_directory=True)
    except OSError:  # This disk has no links, so the manifest alone commits.
        _copy_manifest(generation, staged)
        os.replace(staged, f"{out}/{MANIFEST}")
        return
    _put(staged, f"{out}/{CURRENT}", generation)
    for name in (*SCHEMAS, MANIFEST):
        if not _leads_to(link := f"{out}/{name}", target := _target(CURRENT, name)):
            os.symlink(target, staged, target_is_directory=name != MANIFEST)
            _put(staged, link, generation)


def has_lost_links(generation: Generation) -> bool:
    names = (MANIFEST,) if is_remote(generation.out) else (CURRENT, MANIFEST, *SCHEMAS)
    lost = (name for name in names if not generation.files.exists(f"{generation.out}/{name}"))
    # Format 1 lacks some tables.
    return any(name not in SCHEMAS or generation.files.exists(f"{generation.path}/{name}") for name in lost)


def _target(*steps: str) -> str:
    """Windows does not follow a link whose target holds a slash."""
    return os.path.join(*steps)


def _leads_to(link: str, target: str) -> bool:
    return os.path.islink(link) and os.readlink(link) == target


def _put(staged: str, link: str, generation: Generation) -> None:
    try:
        os.replace(staged, link)
    except OSError:
        if not os.path.isdir(link) and not os.path.islink(link):
            raise
        # A copy may have followed the links, and Windows cannot replace a link to a folder.
        generation.files.remove(link)
        os.replace(staged, link)


def _copy_manifest(generation: Generation, destination: str) -> None:
    with generation.files.open(f"{generation.path}/{MANIFEST}") as sealed:
        manifest = sealed.read()  # First, since closing a remote file publishes it even after an error.
    with generation.files.create(destination) as copy:
        copy.write(manifest)
