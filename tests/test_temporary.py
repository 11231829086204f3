import os
import subprocess
import sys

from supergram.files.temporary import replacing, temporary_folder
from tests.conftest import ROOT

DIE_WHILE_WRITING = """
import os, sys
from supergram.files.temporary import replacing
with replacing(sys.argv[1]) as file:
    file.write(b"half")
    os._exit(9)
"""


def test_what_a_killed_writer_left_goes_with_the_next(tmp_path):
    subprocess.run([sys.executable, "-c", DIE_WHILE_WRITING, tmp_path / "a.csv"], cwd=ROOT, check=False)
    assert len(os.listdir(tmp_path)) == 2
    with replacing(tmp_path / "b.csv") as file:
        file.write(b"whole")
    assert os.listdir(tmp_path) == ["b.csv"]


def test_a_folder_that_is_in_use_stays(tmp_path):
    with temporary_folder(str(tmp_path)) as first:
        with temporary_folder(str(tmp_path)):
            pass
        assert os.path.isdir(first)
    assert os.listdir(tmp_path) == []
