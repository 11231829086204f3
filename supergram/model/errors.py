"""The errors that a user can act on. Each message names the thing, the cause and the way out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader


class SupergramError(Exception):
    """No result could be produced."""


class UsageError(SupergramError, ValueError):
    """The call itself is wrong: an option, a value or a path."""


class DamagedResultError(SupergramError):
    """A file of a result is missing, or is not as it was written."""


class UnreadableError(SupergramError):
    """A file cannot be read. Its message becomes the reason in the `rejected` table."""


DAMAGED = "it is cut short or damaged. Copy or download it again."


@contextmanager
def reading_option(path: str | os.PathLike[str]) -> Iterator[BufferedReader]:
    """Opens a file that an option names. Whatever is wrong with it makes the call wrong."""
    try:
        with open(path, "rb") as stream:
            yield stream
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror or error}.") from error
    except UnreadableError as error:
        raise UsageError(f"{path}: {error}") from error
