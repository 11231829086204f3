"""numba compiles on one core. A second process takes a share of the kernels, and leaves them in the cache."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from supergram.files.children import start_python

_PROGRAM = """
import os, sys
from supergram.arrays.kernel import compile_share
compile_share(*sys.argv[1:])
os._exit(0)  # Tearing numba down would keep the other process waiting.
"""


@contextmanager
def second_compiler(modules: Iterable[str]) -> Iterator[str]:
    """The folder in which both claim their kernels. On leaving, the other's share is in the cache.

    If it fails, this process compiles those kernels itself, and so meets any fault in them.
    """
    with tempfile.TemporaryDirectory(prefix="supergram-") as claims, ExitStack() as stack:
        with suppress(OSError):
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            stack.enter_context(start_python(_PROGRAM, claims, *modules, **quiet))
        yield claims


def claim(claims: str, name: str) -> bool:
    """Whether this process is the first to ask for that name."""
    try:
        Path(claims, name).mkdir()
    except OSError:
        return False
    return True
