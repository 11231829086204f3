"""The decorator that turns a hot loop into machine code."""

import functools
import logging
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

import numba
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")

_log = logging.getLogger(__name__)
_compiling = threading.Lock()


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call, without the GIL, cached on disk, for the annotated types alone.

    One fixed signature keeps numba from compiling again whenever an array happens to be read-only.
    """

    @functools.cache
    def compiled() -> Callable[P, R]:
        hints = get_type_hints(function, include_extras=True)
        signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
        dispatcher = numba.njit(nogil=True)(function)
        try:
            dispatcher.enable_caching()
        except RuntimeError:  # Neither the install nor the home folder is writable.
            _log.debug("No folder to cache %s in", function.__name__)
        with event.install_listener("numba:compile", _Announcement()):
            dispatcher.compile(signature)
        dispatcher.disable_compile()
        return cast("Callable[P, R]", dispatcher)

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        with _compiling:
            dispatcher = compiled()
        return dispatcher(*args, **kwargs)

    return call


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A piece of a kernel. Keep it in the kernel's file: numba's cache watches only that."""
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
    _log.info("Compiling the kernels. This happens on the first run only, and takes a few seconds.")
