"""Knows a file again after it was moved or renamed, or when it is reached by a link."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa

from supergram.corpus.likeness import Sketch, joined, share_within, sketches_of
from supergram.corpus.parts import Part, parts_of
from supergram.files.systems import Files, is_remote
from supergram.language.tokens.scanner import scan
from supergram.model.rejection import well_formed
from supergram.model.settings import Fields
from supergram.reading.reader import read_source
from supergram.reading.sources import Source, file_of
from supergram.store.known_files import KnownFile
from supergram.store.tables import Tables

_SAMPLED_FILES, _SAMPLED_TEXTS = 9, 100
_SAME_FILE_SHARE = 0.5

Pair = tuple[KnownFile, Source]


@dataclass(frozen=True)
class Moves:
    """By each file's old path: its old name, its new path and its new name."""

    files: dict[str, tuple[str, str, str]] = field(default_factory=dict)

    def of(self, sources: Iterable[str | None]) -> "Moves":
        paths = {file_of(source, self.files) for source in sources}
        return Moves({path: self.files[path] for path in paths if path})

    def apply(self, source: str | None, id: str) -> tuple[str | None, str]:
        if not source or not (path := file_of(source, self.files)):
            return source, id
        old_name, new_path, name = self.files[path]
        is_named_after_it = id == old_name or id.startswith((f"{old_name}:", f"{old_name}/"))
        return new_path + source[len(path) :], name + id[len(old_name) :] if is_named_after_it else id

    def relabel(self, rows: pa.Table) -> pa.Table:
        if not self.files or not len(rows):
            return rows
        moved = map(self.apply, rows["source"].to_pylist(), rows["id"].to_pylist())
        for name, values in zip(("source", "id"), zip(*moved, strict=True), strict=True):
            rows = rows.set_column(rows.column_names.index(name), name, pa.array(values, pa.string()))
        return rows


def as_known(sources: Sequence[Source], known: Mapping[str, KnownFile]) -> list[Source]:
    """A file that was read before keeps its path and its name, through whichever INPUT or link it comes."""
    paths = {well_formed(source.path) for source in sources}
    unlisted = known.keys() - paths if paths - known.keys() else ()
    by_real_path = {os.path.realpath(path): path for path in sorted(unlisted) if not is_remote(path)}

    def found(source: Source) -> Source:
        if well_formed(source.path) not in known and by_real_path:
            source = source._replace(path=by_real_path.get(os.path.realpath(source.path), source.path))
        old = known.get(well_formed(source.path))
        return source._replace(name=old.name) if old else source

    return list(map(found, sources))


def find_moves(
    old: Tables, known: Mapping[str, KnownFile], sources: Sequence[Source], files_for: Callable[[str], Files]
) -> Moves:
    """A name is no proof, since each day's folder may bring another act.txt. So texts are compared."""
    arrived = [source for source in sources if well_formed(source.path) not in known]
    unlisted = known.keys() - {well_formed(source.path) for source in sources} if arrived else ()
    groups = [
        present
        for group in _guesses([known[path] for path in sorted(unlisted)], arrived)
        if (present := [pair for pair in group if not files_for(pair[0].path).exists(pair[0].path)])
    ]
    samples = [group[:: len(group) // _SAMPLED_FILES + 1] for group in groups]
    stored = _stored_sketches(old, {file.path for sample in samples for file, _ in sample})
    fields = Fields(old.run["settings"]["text_field"], old.run["settings"]["id_field"])
    moves, taken = Moves(), set()
    for group, sample in zip(groups, samples, strict=True):
        votes = [
            _is_same_file(stored[file.path], source, files_for(source.path), fields)
            for file, source in sample
            if file.path in stored and file.path not in moves.files and source.path not in taken
        ]
        for file, source in group if any(votes) and 2 * sum(votes) >= len(votes) else ():
            if file.path not in moves.files and source.path not in taken:
                path = well_formed(source.path)
                keeps_name = _steps(path)[-len(_steps(file.name)) :] == _steps(file.name)
                moves.files[file.path] = (
                    file.name,
                    path,
                    file.name if keeps_name else well_formed(source.name),
                )
                taken.add(source.path)
    return moves


def _guesses(gone: list[KnownFile], arrived: list[Source]) -> list[list[Pair]]:
    """The files of each folder that seems to have moved, and then each file that seems renamed."""
    by_ending: dict[str, list[KnownFile]] = defaultdict(list)
    by_stamp: dict[str, list[KnownFile]] = defaultdict(list)
    for file in gone:
        by_stamp[_size_and_time(file.stamp)].append(file)
        for ending in _endings(file.path):
            by_ending[ending].append(file)
    folders: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    renamed = []
    for source in arrived:
        path = well_formed(source.path)
        ending = next((ending for ending in _endings(path) if ending in by_ending), "")
        for file in by_ending.get(ending, [])[-_SAMPLED_FILES:]:
            folders[file.path[: -len(ending)], path[: -len(ending)]].append((file, source))
        if source.stamp and len(alike := by_stamp.get(_size_and_time(source.stamp), ())) == 1:
            renamed.append([(next(iter(alike)), source)])
    in_folders = {(file.path, source.path) for group in folders.values() for file, source in group}
    return sorted(folders.values(), key=len, reverse=True) + [
        group for group in renamed if (group[0][0].path, group[0][1].path) not in in_folders
    ]


def _steps(path: str) -> list[str]:
    return path.replace(os.sep, "/").split("/")


def _endings(path: str) -> Iterator[str]:
    """The longest first."""
    steps = _steps(path)
    return ("/".join(steps[at:]) for at in range(1, len(steps)))


def _size_and_time(stamp: str) -> str:
    return "-".join(stamp.split("-")[:2])


def _stored_sketches(old: Tables, paths: set[str]) -> dict[str, Sketch]:
    sketches = defaultdict(list)
    for table in ("documents", "set_aside") if paths else ():
        rows = old.columns(table, ["document", "source"]).to_pylist()
        files = {row["document"]: path for row in rows if (path := file_of(row["source"], paths))}
        for chunk in old.chunks_of(table, pa.array(files, pa.string())):
            own = sketches_of(*scan(chunk["text"].chunk(0)))
            for name, sketch in zip(chunk["document"].to_pylist(), own, strict=True):
                sketches[files[name]].append(sketch)
    return {path: joined(own) for path, own in sketches.items()}


def _is_same_file(stored: Sketch, source: Source, files: Files, fields: Fields) -> bool:
    with closing(read_source(source, files, fields, parts_of)) as items:
        texts = [item.text for item in islice(items, _SAMPLED_TEXTS) if isinstance(item, Part)]
    if not texts:
        return False
    now = joined(list(sketches_of(*scan(pa.array(texts, pa.string())))))
    return max(share_within(now, stored) or 0, share_within(stored, now) or 0) >= _SAME_FILE_SHARE
