"""The check before every commit: a stored text may be the only copy, so none goes unasked."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from supergram.corpus.likeness import is_remnant
from supergram.corpus.parts import Part, parts_of
from supergram.files.systems import Files
from supergram.model.errors import SupergramError, UsageError
from supergram.model.folder_names import TEXT_TABLES
from supergram.model.settings import Fields
from supergram.reading.document import is_named_by_place
from supergram.reading.reader import read_source
from supergram.reading.sources import Source, file_of
from supergram.store.known_files import KnownFile, known_files
from supergram.store.moves import Moves
from supergram.store.tables import Tables

_MOST_PRUNED = 0.2
_COLUMNS = ["source", "id", "hash", "characters"]


@dataclass
class Consent:
    """What the user lets a commit drop. Texts in the files that have `moves` are known by their new place."""

    force: bool = False
    prune: bool = False
    moves: Moves = field(default_factory=Moves)


class _Text(NamedTuple):
    source: str | None
    id: str
    hash: str
    characters: int


class _Holdings:
    """What a result has of some sources, or what a file has now."""

    def __init__(self, texts: Iterable[_Text], rejected: Iterable[str] = ()) -> None:
        self.hashes, self.rejected = set[str](), set(rejected)
        self.documents, self.sources = Counter[tuple[str | None, str]](), Counter[str | None]()
        for text in texts:
            self.hashes.add(text.hash)
            self.documents[text.source, text.id] += text.characters
            self.sources[text.source] += text.characters


def refuse_to_lose_texts(
    path: str, old: Tables, new: Tables, consent: Consent, files_for: Callable[[str], Files]
) -> None:
    """A text may go if it is truly replaced, if it is pruned, or if its file still holds it."""
    before, after = consent.moves.relabel(_texts_of(old)), _texts_of(new)
    missing = before.filter(pc.invert(pc.is_in(before["hash"], after["hash"].combine_chunks())))
    if not len(missing):
        return
    sources = missing["source"].unique()
    had, has = (_rows(texts.filter(pc.is_in(texts["source"], sources))) for texts in (before, after))
    judge = _Judge(_Holdings(had), is_archive=bool(old.run["run"] or old.run.get("archive")))
    now = _Holdings(has, new.rejected["source"].to_pylist())
    lost = [text for text in _rows(missing) if judge.is_at_risk(text) and not judge.is_replaced(text, now)]
    if consent.prune:
        _refuse_to_prune_much(len({text[:2] for text in lost}), old)
        return
    known = known_files(old)
    by_file = defaultdict(list)
    for text in lost:
        by_file[file_of(text.source, known) or text.source].append(text)
    fields = Fields(old.run["settings"]["text_field"], old.run["settings"]["id_field"])
    for file, texts in by_file.items():
        source = _find_again(file, known, files_for)
        stored = known.get(file or "")
        is_unchanged = source and stored and stored.stamp == source.stamp and not stored.has_leftovers
        if is_unchanged and not any(text.source in now.rejected for text in texts):
            continue
        in_file = _read(source, files_for(source.path), fields) if source else _Holdings([])
        if first := next((text for text in texts if not judge.is_replaced(text, in_file)), None):
            cause = "no longer holds it, or cannot be read" if source else "no longer exists"
            raise SupergramError(
                f"{path}: it holds the only copy of {first.id}, since {file or 'its source'} {cause}. "
                "Use `update` to keep such texts, or --force to start afresh."
            )


@dataclass(frozen=True)
class _Judge:
    """An archive is what `update` wrote. What only `extract` wrote mirrors files, which may lose records."""

    had: _Holdings
    is_archive: bool

    def is_at_risk(self, text: _Text) -> bool:
        """What a program passed in, with no file, it may replace."""
        source = text.source or ""
        return self.is_archive or os.path.isabs(source) or source.startswith(("gs://", "s3://"))

    def is_replaced(self, text: _Text, by: _Holdings) -> bool:
        if text.hash in by.hashes:
            return True
        document = text.source, text.id
        if document in by.documents and not is_named_by_place(*document):
            return not is_remnant(by.documents[document], self.had.documents[document])
        is_sound = not (self.is_archive or text.source in by.rejected)
        return is_sound and not is_remnant(by.sources[text.source], self.had.sources[text.source])


def _refuse_to_prune_much(pruned: int, old: Tables) -> None:
    documents = sum(old.run["totals"][table] for table in TEXT_TABLES)
    if pruned > _MOST_PRUNED * documents:
        raise SupergramError(
            f"--prune would remove {pruned:,} of {documents:,} documents, more than a fifth. "
            "Check that INPUT is complete, then add --force."
        )


def _texts_of(result: Tables) -> pa.Table:
    return pa.concat_tables(result.columns(table, _COLUMNS) for table in TEXT_TABLES)


def _rows(texts: pa.Table) -> list[_Text]:
    return list(map(_Text, *(texts[name].to_pylist() for name in _COLUMNS)))


def _find_again(
    path: str | None, known: dict[str, KnownFile], files_for: Callable[[str], Files]
) -> Source | None:
    """A result with no list of its files may name a member of an archive."""
    try:
        while path and not files_for(path).exists(path):
            path = None if path in known else path.rpartition("/")[0]
    except UsageError:  # It came from a stream of messages.
        return None
    if not path or files_for(path).is_folder(path):
        return None
    _, size, stamp = next(files_for(path).match(path))
    return Source(path, known[path].name if path in known else os.path.basename(path), size, stamp)


def _read(source: Source, files: Files, fields: Fields) -> _Holdings:
    texts, rejected = [], []
    for item in read_source(source, files, fields, parts_of):
        if isinstance(item, Part):
            texts.append(_Text(item.source, item.document, item.hash, item.characters))
        else:
            rejected.append(item.source)
    return _Holdings(texts, rejected)
