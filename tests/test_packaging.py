import shutil
import subprocess
import sys
import tarfile
import zipfile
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
    assert Path("supergram/language/data/cues.tsv") in files(tmp_path / "lib")


def test_the_sdist_and_its_wheel_hold_the_licences(tmp_path):
    pytest.importorskip("setuptools", minversion="70.1")  # Earlier ones need `wheel` too.

    def build(kind, source):
        program = f"from setuptools import build_meta; build_meta.build_{kind}({str(tmp_path)!r})"
        subprocess.run([sys.executable, "-c", program], cwd=source, check=True, capture_output=True)

    ignore = shutil.ignore_patterns(".*", "__pycache__", "build", "out", "*.egg-info")
    build("sdist", shutil.copytree(ROOT, tmp_path / "checkout", ignore=ignore))
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        sdist.extractall(tmp_path / "sdist", filter="data")
    build("wheel", next((tmp_path / "sdist").iterdir()))
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {Path(name).name: name for name in wheel.namelist()}
        assert {"LICENSE", "NOTICE", "LICENCES.md", "LGPL-LR.txt"} <= held.keys()
        assert "License: Apache-2.0" in wheel.read(held["METADATA"]).decode().splitlines()
