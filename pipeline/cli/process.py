"""Settings that only the owner of the process may make."""

import ctypes
import gc
import os
import sys

from pipeline.runners.machine import cores

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def tune_process() -> None:
    # Beam and numba create a million lasting objects, and each collection would walk them.
    gc.set_threshold(1_000_000, 20, 20)
    # Nothing here multiplies large matrices with NumPy, and BLAS's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator reserves a gigabyte of address space, which counts against `ulimit -v`.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # Each batch needs the same few arrays again, so keep them rather than fault them in anew.
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 128 << 20)
        # Each stage starts new threads, which would each get a heap of their own to fill.
        mallopt(_M_ARENA_MAX, max(cores() // 2, 1))
