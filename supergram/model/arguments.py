"""Checks what a Python caller passes, so that a wrong type is named and never misread."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from supergram.model.errors import UsageError


def wrong_type(name: str, wanted: str, given: object, advice: str = "") -> UsageError:
    kind = type(given).__name__
    what = f"{given!r:.80} ({kind})" if isinstance(given, str | bytes | int | float | os.PathLike) else kind
    return UsageError(f"{name} must be {wanted}, not {what}. {advice}".rstrip())


def path_of(given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise wrong_type(
            "A path",
            "a string or a Path",
            given,
            "Give several as separate arguments." * isinstance(given, list | tuple),
        )
    return os.fsdecode(given)


def items_of(given: Any, name: str, wanted: str) -> Iterable[Any]:
    """The items of a list or a column. A table or a dict would give the names of its texts, not the texts."""
    if isinstance(given, pa.Array | pa.ChunkedArray):
        return list(given.to_pylist())
    if isinstance(given, Mapping):
        raise wrong_type(name, wanted, given, "Pass its values, or the one that holds the strings.")
    if hasattr(type(given), "columns"):
        raise wrong_type(name, wanted, given, 'Pass one column, such as table["text"].')
    try:
        if not isinstance(given, str | bytes | bytearray):
            return iter(given)
    except TypeError:
        pass
    raise wrong_type(name, wanted, given)


def strings_of(given: Any, name: str, wanted: str) -> tuple[str, ...]:
    """Distinct, and in order."""
    strings = list(items_of(given, name, wanted))
    for string in strings:
        if not isinstance(string, str):
            raise wrong_type(f"Each item of {name}", "a string", string)
    return tuple(sorted(set(map(str, strings))))
