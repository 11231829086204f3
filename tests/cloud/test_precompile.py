"""What the worker image does when it is built, and what a worker then finds."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT

pytest.importorskip("moto", reason="compiles every kernel afresh, so runs only in make test-cloud")

WORKER = """
import importlib, pkgutil, supergram
for module in pkgutil.walk_packages(supergram.__path__, "supergram."):
    importlib.import_module(module.name)
from supergram.arrays import kernel
kernel.compile_all()
assert kernel._ready
assert not [function for function, ready in kernel._ready.items() if ready.stats.cache_misses]
"""


def test_a_worker_compiles_nothing(tmp_path):
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    for arguments in (["-m", "supergram.precompile"], ["-c", WORKER]):
        subprocess.run([sys.executable, *arguments], cwd=ROOT, env=environment, check=True)
    assert any(tmp_path.rglob("*.nbi"))
