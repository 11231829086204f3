"""What makes a cached kernel stale, and the removal of stale ones."""

import hashlib
import inspect
import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

_PACKAGE = Path(__file__).parents[1]
# As in "keys.mix.0123456789abcdef-41.py311.1.nbc". Another Python has fingerprints of its own.
_CACHE_FILE = re.compile(
    rf"(?P<module>\w+)\.(?P<qualname>(?P<kernel>\w+)(\.\w+)?)-\d+\.py{sys.version_info[0]}{sys.version_info[1]}\D"
)


def fingerprint(function: Callable[..., Any], options: dict[str, bool]) -> str:
    """A hash of all that numba freezes into a kernel: its code, and each constant and piece that it uses.

    Constants count by value, so it does not matter in which file they are, or from what they were computed.
    """
    # The line is part of the cache's file names, so a kernel that has moved leaves stale files too.
    parts = [repr(options), str(function.__code__.co_firstlineno), *_function_parts(function)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _function_parts(function: Callable[..., Any]) -> Iterator[str]:
    closure = tuple(cell.cell_contents for cell in function.__closure__ or ())
    yield from _parts((function.__code__, function.__defaults__, closure), [])
    names = list(_names_in(function.__code__))
    yield from _parts(_named(function.__globals__, names), names)


def _names_in(code: CodeType) -> Iterator[str]:
    """Of globals and attributes, also in comprehensions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _named(namespace: dict[str, Any], names: list[str]) -> tuple[Any, ...]:
    return tuple(namespace[name] for name in names if name in namespace)


def _parts(value: Any, names: list[str]) -> Iterator[str]:
    """Strings that are the same in every process, and differ when the value does."""
    if value is None or isinstance(value, int | float | str | bytes | np.generic):
        yield repr(value)
    elif isinstance(value, np.ndarray):
        yield repr((value.dtype, value.shape, value.tobytes()))
    elif isinstance(value, tuple):
        yield repr((len(value), getattr(value, "_fields", None)))
        for item in value:
            yield from _parts(item, names)
    elif isinstance(value, CodeType):
        yield from _parts((value.co_code, value.co_consts, value.co_names, value.co_varnames), [])
    elif is_jitted(value):
        yield repr(sorted(value.targetoptions.items()))
        yield from _function_parts(value.py_func)
    elif value is np or value is math:  # numba has its own code for these, and checks its own version.
        yield value.__name__
    elif isinstance(value, ModuleType):
        yield from _parts(_named(vars(value), names), [name for name in names if name not in vars(value)])
    else:
        raise TypeError(f"A kernel uses {value!r}, whose changes its cache cannot see. Pass it in.")


def remove_stale_files(function: Callable[..., Any], cache_folder: str) -> None:
    """Remove the earlier builds of this kernel, and those of kernels that were renamed, moved or deleted."""
    source = Path(inspect.getfile(function))
    # A folder that an upgrade has emptied has no kernel left to clear it.
    sources_of = {folder: folder.parent for folder in _PACKAGE.rglob("__pycache__")}
    for cache, sources in (sources_of | {Path(cache_folder): source.parent}).items():
        for file in cache.glob("*.nb[ic]*"):
            if not (named := _CACHE_FILE.match(file.name)):
                continue
            module = sources / f"{named['module']}.py"
            with suppress(OSError):  # The install may be read-only.
                if (module, named["kernel"]) == (source, function.__name__):
                    is_stale = named["qualname"] != function.__qualname__
                else:
                    is_stale = (
                        not module.exists() or f"def {named['kernel']}(".encode() not in module.read_bytes()
                    )
                if is_stale:
                    file.unlink()
