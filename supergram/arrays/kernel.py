"""The decorator that turns a hot loop into machine code."""

import functools
import importlib
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

import numba
from numba.core import event

from supergram.arrays.kernel_cache import fingerprint, remove_stale_files
from supergram.arrays.second_compiler import claim, second_compiler

P = ParamSpec("P")
R = TypeVar("R")

_WORTH_SHARING = 8  # kernels

_log = logging.getLogger(__name__)
_compiling = threading.RLock()
_kernels: list[Callable[..., Any]] = []
_ready: dict[Callable[..., Any], Any] = {}


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, without the GIL, cached on disk, for the annotated types alone.

    One fixed signature keeps numba from compiling again whenever an array happens to be read-only.
    """
    _kernels.append(function)

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if function not in _ready:
            with _compiling:
                if _prepare(function):
                    compile_all()  # So that the first run is the only one that waits.
        return cast("R", _ready[function](*args, **kwargs))

    return call


def compile_all() -> None:
    """Compile or load every kernel that has been imported."""
    waiting = [function for function in _kernels if function not in _ready]
    is_cached = all(dispatcher.stats.cache_path for dispatcher in _ready.values())
    if len(waiting) >= _WORTH_SHARING and is_cached and numba.config.NUMBA_DEFAULT_NUM_THREADS > 1:
        with suppress(OSError), second_compiler({function.__module__ for function in waiting}) as claims:
            compile_share(claims)
    for function in waiting:
        _prepare(function)


def compile_share(claims: str, *modules: str) -> None:
    """Compile the kernels that are not yet claimed. Those with many arguments are slow, and go first."""
    for module in modules:
        importlib.import_module(module)
    for function in sorted(_kernels, key=lambda function: -function.__code__.co_argcount):
        if claim(claims, f"{function.__module__}.{function.__name__}"):
            _prepare(function)


def _prepare(function: Callable[..., Any]) -> bool:
    """Whether it had to be compiled."""
    with _compiling:
        if function in _ready:
            return False
        hints = get_type_hints(function, include_extras=True)
        signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
        options = {"nogil": True, "no_cfunc_wrapper": True}
        # numba watches only the kernel's own file, but it names the cache's files after `__qualname__`.
        function.__qualname__ = f"{function.__name__}.{fingerprint(function, options)}"
        dispatcher = numba.njit(**options)(function)
        with suppress(RuntimeError):  # Neither the install nor the home folder is writable.
            dispatcher.enable_caching()
        with event.install_listener("numba:compile", _Announcement()):
            try:
                dispatcher.compile(signature)
            except OSError:  # On a full disk the kernel is compiled, and only not saved.
                if not dispatcher.signatures:
                    raise
        dispatcher.disable_compile()
        _ready[function] = dispatcher
        if dispatcher.stats.cache_misses and (folder := dispatcher.stats.cache_path):
            remove_stale_files(function, folder)
        return bool(dispatcher.stats.cache_misses)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A piece of a kernel. It may be in any file."""
    return cast("Callable[P, R]", numba.njit(inline="always")(function))


def _numba_type(hint: Any) -> Any:
    if hint is int:
        return numba.int64
    element, *writable = hint.__metadata__
    return numba.types.Array(getattr(numba, element), 1, "C", readonly=not writable)


class _Announcement(event.Listener):
    def on_start(self, event: event.Event) -> None:
        _announce()

    def on_end(self, event: event.Event) -> None:
        """There is nothing to say at the end."""


@functools.cache
def _announce() -> None:
    _log.info("Compiling the kernels. This happens once after an install or upgrade, and takes some seconds.")
