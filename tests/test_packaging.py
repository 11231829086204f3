import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT


def test_a_build_holds_every_file_of_the_packages(tmp_path):
    pytest.importorskip("setuptools")
    build = [sys.executable, "setup.py", "-q", "egg_info", "-e", tmp_path, "build_py", "-d", tmp_path / "lib"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)

    def files(folder):
        found = (
            path for name in ("supergram", "transforms", "pipeline") for path in (folder / name).rglob("*")
        )
        return {
            path.relative_to(folder) for path in found if path.is_file() and "__pycache__" not in path.parts
        }

    assert files(ROOT) == files(tmp_path / "lib")
    assert Path("supergram/languages/others.tsv") in files(tmp_path / "lib")
