"""Endless sources of documents: a folder, a Pub/Sub subscription or a Kafka topic."""

import hashlib
import io
import logging
import os
import pickle
import re
import time
import zlib
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.coders import BytesCoder, FloatCoder
from apache_beam.transforms.periodicsequence import PeriodicImpulse, RebaseMode
from apache_beam.transforms.userstate import ReadModifyWriteStateSpec

from supergram.files.systems import is_remote
from supergram.model.errors import UsageError
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.document import Document
from supergram.reading.formats.json_lines import from_record, parse
from supergram.reading.inbox import Inbox
from supergram.reading.input_file import InputFile
from supergram.reading.sources import Source, find_sources
from transforms.remote_files import files_for

_log = logging.getLogger("supergram")
_PUBSUB = re.compile(r"pubsub://(projects/[^/]+/subscriptions/[^/]+)")
_KAFKA = re.compile(r"kafka://([^/,]+:\d+(?:,[^/,]+:\d+)*)/([\w.-]+)(?:\?time=(CreateTime|LogAppendTime))?")
_READERS = 32  # How many workers can read one folder at once.

_Listing = tuple[float, list[Source]]  # When it was made, and one reader's files.


class WatchFiles(beam.PTransform):
    """The new and changed documents in a folder, which is listed every `interval` seconds.

    Each has the time of the listing that found its file complete, so none is ever late.
    Files in `out` are not input.
    """

    def __init__(
        self, folder: str, fields: Fields | None = None, interval: float = 10, out: str | None = None
    ) -> None:
        super().__init__()
        if interval <= 0:
            raise UsageError("The interval between two listings must be more than 0 seconds.")
        self._folder, self._out = _prefix(folder), out and _prefix(out)
        self._fields, self._interval = fields or Fields(), interval

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Document | Rejection]:
        # Beam's MatchContinuously remembers every file for ever, and cannot offer one again.
        return (
            pipeline
            | "Tick" >> PeriodicImpulse(fire_interval=self._interval, rebase=RebaseMode.REBASE_START)
            | "List" >> beam.ParDo(_ListFn(self._folder, self._out, self._interval / 2))
            | "Read" >> beam.ParDo(_ReadFn(self._folder, self._fields, self._interval / 2))
        )


class _ListFn(beam.DoFn):
    """A job that fell behind gets its missed ticks at once. One listing in `pause` seconds is enough."""

    def __init__(self, folder: str, out: str | None, pause: float) -> None:
        self._folder, self._out, self._pause, self._last = folder, out, pause, 0.0

    def process(self, _tick: object) -> Iterator[tuple[int, _Listing]]:
        if (now := time.time()) < self._last + self._pause:
            return
        listings: list[list[Source]] = [[] for _ in range(_READERS)]
        try:
            is_there = files_for(self._folder).is_folder(self._folder)
            for source in find_sources([self._folder], files_for) if is_there else ():
                if not (self._out and source.path.startswith(self._out)):
                    listings[zlib.crc32(os.fsencode(source.path)) % _READERS].append(source)
        except (OSError, UsageError) as error:
            _log.warning("%s: cannot be listed for now: %s", self._folder, error)
            return
        finally:
            self._last = time.time()
        yield from ((reader, (now, sources)) for reader, sources in enumerate(listings))


class _ReadFn(beam.DoFn):
    """The runner commits the documents and the memory of their file together."""

    INBOX = beam.DoFn.StateParam(ReadModifyWriteStateSpec("inbox", BytesCoder()))
    LISTED = beam.DoFn.StateParam(ReadModifyWriteStateSpec("listed", FloatCoder()))

    def __init__(self, folder: str, fields: Fields, pause: float) -> None:
        self._folder, self._fields, self._pause = folder, fields, pause

    def process(
        self,
        keyed: tuple[int, _Listing],
        state: Any = INBOX,
        listed: Any = LISTED,
    ) -> Iterator[Document | Rejection]:
        now, sources = keyed[1]
        if now < (listed.read() or 0) + self._pause:  # Too soon to tell that a file has stopped growing.
            return
        listed.write(now)
        # Bytes, since the worker's cache of state must not see the changes of a bundle that fails.
        inbox = pickle.loads(before) if (before := state.read()) else Inbox()
        yield from inbox.take(sources, now, files_for(self._folder), self._fields)
        if (after := pickle.dumps(inbox)) != before:
            state.write(after)


class ReadMessages(beam.PTransform):
    """A Document, or a Rejection, for each JSON message.

    Its time is when it was published to Pub/Sub, or read from Kafka. A Kafka source that ends in
    `?time=CreateTime` or `?time=LogAppendTime`, whichever the topic has, gives the record's own time.
    """

    def __init__(
        self,
        source: str,
        fields: Fields | None = None,
        expansion_service: str | None = None,
        consumer_group: str = "supergram",
    ) -> None:
        super().__init__()
        self._source, self._fields = source, fields or Fields()
        self._service, self._group = expansion_service, consumer_group
        if not (_PUBSUB.fullmatch(source) or _KAFKA.fullmatch(source)):
            raise UsageError(
                f"{source}: a source is pubsub://projects/PROJECT/subscriptions/NAME, or "
                "kafka://HOST:PORT/TOPIC, which may end in ?time=CreateTime or ?time=LogAppendTime."
            )
        if _KAFKA.fullmatch(source) and not expansion_service:
            raise UsageError(
                "Kafka needs --expansion-service HOST:PORT of a running Beam expansion service. "
                "Supergram does not download it."
            )

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Document | Rejection]:
        parsed = beam.Map(from_message, self._source.partition("?")[0], self._fields).with_output_types(Any)
        return self._messages(pipeline) | "Parse" >> parsed

    def _messages(self, pipeline: beam.Pipeline) -> beam.PCollection[bytes]:
        if not (kafka := _KAFKA.fullmatch(self._source)):
            return pipeline | beam.io.ReadFromPubSub(subscription=self._source.removeprefix("pubsub://"))
        from apache_beam.io.kafka import ReadFromKafka

        read = ReadFromKafka(
            {"bootstrap.servers": kafka[1], "group.id": self._group, "auto.offset.reset": "earliest"},
            [kafka[2]],
            commit_offset_in_finalize=True,
            # Each of the other two throws on a topic of the other kind, and Python cannot ask which it is.
            timestamp_policy=kafka[3] or "ProcessingTime",
            expansion_service=self._service,
        )
        return pipeline | read | beam.Values()


def from_message(message: bytes | None, source: str, fields: Fields) -> Document | Rejection:
    """One without an id is named after a hash of its bytes."""
    name = f"message-{hashlib.sha256(message or b'').hexdigest()[:12]}"
    try:
        record = parse((message or b"").decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return Rejection(source, f"{name} is not valid JSON: {getattr(error, 'msg', error)}.")
    item = from_record(record, InputFile(io.BytesIO(), name, source, fields), "message", 1)
    if isinstance(item, Rejection):
        return Rejection(source, name + item.reason.removeprefix("message 1"))
    if item.id == f"{name}:1":
        item.id = name
    return item


def _prefix(folder: str) -> str:
    return f"{folder.rstrip('/')}/" if is_remote(folder) else os.path.join(os.path.abspath(folder), "")
