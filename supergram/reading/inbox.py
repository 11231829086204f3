"""What is new in a folder that is listed again and again."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from supergram.files.systems import Files
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.document import Document, is_named_by_place
from supergram.reading.local_corpus import whole
from supergram.reading.reader import PARTLY_READ, read_source
from supergram.reading.settling import Settling
from supergram.reading.sources import Source

# In seconds.
_FORGET_AFTER = 3600  # A disk that is away for a while may look like an empty folder.
_FIRST_PAUSE, _LONGEST_PAUSE = 1, 3600
_SPOOL_BYTES = 4_000_000


@dataclass
class _Memory:
    """Of one file. The `stamp` and the `digests` of its documents are from when it was last read whole."""

    stamp: str | None = None
    digests: frozenset[bytes] = frozenset()
    failures: int = 0
    retry_at: float = 0
    gone_at: float | None = None


class Inbox:
    """Remembers the files that are there, and forgets those that have gone."""

    def __init__(self) -> None:
        self._settling = Settling()
        self._known: dict[str, _Memory] = {}

    def __len__(self) -> int:
        return len(self._known)

    def take(
        self, listing: list[Source], now: float, files: Files, fields: Fields
    ) -> Iterator[Document | Rejection]:
        """The new and changed documents of the files that are as they were in the last listing."""
        self._forget({source.path for source in listing}, now)
        unread = [
            source for source in listing if self._known.get(source.path, _Memory()).stamp != source.stamp
        ]
        for source in self._settling.settled(unread):
            memory = self._known.setdefault(source.path, _Memory())
            if now >= memory.retry_at:
                yield from _read_news(source, memory, now, files, fields)

    def _forget(self, present: set[str], now: float) -> None:
        for path, memory in list(self._known.items()):
            if path in present:
                memory.gone_at = None
            elif memory.gone_at is None:
                memory.gone_at = now
            elif now - memory.gone_at >= _FORGET_AFTER:
                del self._known[path]


def _read_news(
    source: Source, memory: _Memory, now: float, files: Files, fields: Fields
) -> Iterator[Document | Rejection]:
    """Nothing leaves until the whole file is read, since what has left cannot be taken back."""
    with tempfile.SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        digests: dict[bytes, bytes] = {}
        for item in read_source(source, files, fields, whole):
            if isinstance(item, Rejection) and item.may_pass:
                if not memory.failures:
                    reason = item.reason.removesuffix(PARTLY_READ)
                    yield Rejection(item.source, f"{reason} It will be tried again.")
                memory.retry_at = now + min(_FIRST_PAUSE << memory.failures, _LONGEST_PAUSE)
                memory.failures += 1
                return
            if isinstance(item, Document):
                key = _identity(item)
                digests[key] = _digest(digests.get(key), item)
            pickle.dump(item, spool)
        if _may_have_changed(source, files):
            return  # It is read when it has settled again.
        for item in _spooled(spool):
            if isinstance(item, Rejection) or digests[_identity(item)] not in memory.digests:
                yield item
    memory.stamp, memory.digests, memory.failures = source.stamp, frozenset(digests.values()), 0


def _may_have_changed(source: Source, files: Files) -> bool:
    try:
        return any(file.stamp != source.stamp for file in files.match(source.path))
    except OSError:
        return True


def _identity(document: Document) -> bytes:
    """Documents that share this replace earlier ones together, so they are new together or not at all."""
    has_no_id = is_named_by_place(document.source, document.id or "")
    return _digest(document.source, document.text if has_no_id else document.id)


def _digest(*values: object) -> bytes:
    return hashlib.sha256(repr(values).encode()).digest()[:12]


def _spooled(spool: IO[bytes]) -> Iterator[Document | Rejection]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)
