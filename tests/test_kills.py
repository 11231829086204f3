"""Runs are killed at random moments. SUPERGRAM_KILLS=200 gives the long version."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_killed_run_leaves_the_old_result_or_the_new(tmp_path):
    kills = os.environ.get("SUPERGRAM_KILLS", "12")
    done = subprocess.run(
        [sys.executable, "-m", "tests.killing", tmp_path, kills], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr[-2000:] * bool(done.returncode)) == (0, "")
    assert done.stdout.startswith(f"{kills} killed")
