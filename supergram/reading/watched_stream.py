"""Tells a failing disk or network from a bad file, whatever a parser makes of the error."""

import io
from collections.abc import Callable
from typing import Any, Self


class WatchedStream(io.RawIOBase):
    """`failure` is what opening or reading raised."""

    def __init__(self, open_stream: Callable[[], Any]) -> None:
        self._open = open_stream
        self._stream: Any = None
        self.failure: Exception | None = None

    def open(self) -> Self:
        self._stream = self._watched(self._open)
        return self

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._watched(self._stream.readinto, buffer)

    def seekable(self) -> bool:
        return self._stream.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()
        super().close()

    def _watched(self, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except Exception as error:
            self.failure = error
            raise
