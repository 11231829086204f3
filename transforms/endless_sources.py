"""Endless sources of documents: a folder, a Pub/Sub subscription or a Kafka topic."""

import hashlib
import io
import os
import re
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.io import fileio

from supergram.files.systems import is_remote
from supergram.model.errors import UsageError
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.document import Document
from supergram.reading.formats.json_lines import from_record, parse
from supergram.reading.input_file import InputFile
from supergram.reading.local_corpus import whole
from supergram.reading.sources import UNFINISHED, Source, is_skipped
from transforms.reading import Share

_PUBSUB = re.compile(r"pubsub://(projects/[^/]+/subscriptions/[^/]+)")
_KAFKA = re.compile(r"kafka://([^/,]+:\d+(?:,[^/,]+:\d+)*)/([\w.-]+)")


class WatchFiles(beam.PTransform):
    """The documents of each new or changed file, timed when it was seen. Files in `out` are not input."""

    def __init__(
        self, folder: str, fields: Fields | None = None, interval: float = 10, out: str | None = None
    ) -> None:
        super().__init__()
        self._folder, self._out = _prefix(folder), out and _prefix(out)
        self._fields, self._interval = fields or Fields(), interval

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Document | Rejection]:
        match = fileio.MatchContinuously(f"{self._folder}**", self._interval, match_updated_files=True)
        # Read at once, since a file may be gone by the time that a late document recomputes its window.
        return pipeline | match | "Spread" >> beam.Reshuffle() | "Read" >> beam.FlatMap(self.read)

    def read(self, file: Any) -> Iterator[Any]:
        name = file.path.removeprefix(self._folder).replace(os.sep, "/")
        is_result = self._out and file.path.startswith(self._out)
        if not (is_result or is_skipped(name) or name.lower().endswith((*UNFINISHED, "/"))):
            yield from Share([Source(file.path, name, file.size_in_bytes)], self._fields).read(whole)


class ReadMessages(beam.PTransform):
    """A Document, or a Rejection, for each JSON message, at the time when it was published."""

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
                f"{source}: a source is pubsub://projects/PROJECT/subscriptions/NAME or kafka://HOST:PORT/TOPIC."
            )
        if _KAFKA.fullmatch(source) and not expansion_service:
            raise UsageError(
                "Kafka needs --expansion-service HOST:PORT of a running Beam expansion service. "
                "Supergram does not download it."
            )

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection[Document | Rejection]:
        parsed = beam.Map(from_message, self._source, self._fields).with_output_types(Any)
        return self._messages(pipeline) | "Parse" >> parsed

    def _messages(self, pipeline: beam.Pipeline) -> beam.PCollection[bytes]:
        if not (kafka := _KAFKA.fullmatch(self._source)):
            return pipeline | beam.io.ReadFromPubSub(subscription=self._source.removeprefix("pubsub://"))
        from apache_beam.io.kafka import ReadFromKafka

        read = ReadFromKafka(
            {"bootstrap.servers": kafka[1], "group.id": self._group, "auto.offset.reset": "earliest"},
            [kafka[2]],
            commit_offset_in_finalize=True,
            timestamp_policy="CreateTime",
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
