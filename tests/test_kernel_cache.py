"""An upgrade changes some files and leaves numba's cache in place. Each run here is a new process."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from supergram.arrays.kernel_cache import fingerprint
from tests.conftest import ROOT

FILES = {
    "rates.py": "LEVY = 2\nFEE = 100\nUNUSED = 0\n",
    "pieces.py": """
from supergram import rates
from supergram.arrays.kernel import inlined

@inlined
def with_fee(amount):
    return amount + rates.FEE
""",
    "bills/__init__.py": "",
    "bills/dues.py": """
from supergram.arrays.kernel import kernel
from supergram.pieces import with_fee
from supergram.rates import LEVY

@kernel
def due(tons: int) -> int:
    return with_fee(LEVY * tons)
""",
}
RUN = """
import logging, resource, sys
from supergram.{folder}.dues import due
logging.basicConfig(level=logging.INFO)
{prelude}
print(due(3))
"""


class Install:
    def __init__(self, root):
        self.root, self.package = root, root / "supergram"
        self.environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "supergram/arrays", self.package / "arrays", ignore=ignore)
        (self.package / "bills").mkdir()
        for name, source in (FILES | {"__init__.py": ""}).items():
            (self.package / name).write_text(source)

    def edit(self, name, old, new):
        (self.package / name).write_text((self.package / name).read_text().replace(old, new))

    def run(self, folder="bills", prelude=""):
        """The kernel's result, and whether it had to be compiled."""
        program = [sys.executable, "-B", "-c", RUN.format(folder=folder, prelude=prelude)]
        done = subprocess.run(program, cwd=self.root, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return int(done.stdout), "Compiling" in done.stderr

    def cached(self):
        return sorted(path.suffix for path in self.root.rglob("*.nb?"))


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


@pytest.mark.parametrize("has_cache_dir", [False, True])
def test_a_kernel_follows_what_it_takes_from_other_files(install, has_cache_dir):
    if has_cache_dir:
        install.environment["NUMBA_CACHE_DIR"] = str(install.root / "kernels")
    assert install.run() == (106, True)
    install.edit("rates.py", "UNUSED = 0", "UNUSED = 1")
    assert install.run() == (106, False)
    install.edit("rates.py", "LEVY = 2", "LEVY = 5")
    assert install.run() == (115, True)
    install.edit("rates.py", "FEE = 100", "FEE = 200")
    assert install.run() == (215, True)
    install.edit("pieces.py", "amount +", "amount -")
    assert install.run() == (-185, True)
    assert install.cached() == [".nbc", ".nbi"]


def test_the_files_of_moved_kernels_are_removed(install):
    install.run()
    (install.package / "invoices").mkdir()
    (install.package / "bills/dues.py").rename(install.package / "invoices/dues.py")
    assert install.run("invoices") == (106, True)
    install.edit("invoices/dues.py", "@kernel", "\n@kernel")
    assert install.run("invoices") == (106, True)
    assert install.cached() == [".nbc", ".nbi"]


@pytest.mark.parametrize("prelude", ["", "sys.executable = 'no-such-python'"])
def test_the_first_run_compiles_all_kernels_with_or_without_a_second_process(install, prelude):
    more = "".join(f"\n@kernel\ndef plus_{n}(tons: int) -> int:\n    return tons + {n}\n" for n in range(11))
    (install.package / "bills/dues.py").write_text(FILES["bills/dues.py"] + more)
    assert install.run(prelude=prelude) == (106, True)
    assert install.cached() == [".nbc"] * 12 + [".nbi"] * 12
    assert install.run(prelude="from supergram.bills.dues import plus_7; due = plus_7") == (10, False)


def test_a_cache_that_cannot_be_saved_does_not_stop_the_run(install):
    assert install.run(prelude="resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))") == (106, True)
    assert install.cached() == []


def test_tables_count_by_their_contents_and_unknown_values_are_refused():
    def with_table(table):
        return fingerprint(eval("lambda: [TABLE[at] for at in range(3)]", {"TABLE": table}), {})

    changed = np.arange(5000)
    changed[2500] = 0
    assert with_table(np.arange(5000)) == with_table(np.arange(5000)) != with_table(changed)
    with pytest.raises(TypeError, match="cannot see"):
        with_table({0: 1})
