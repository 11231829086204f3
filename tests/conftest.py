import gzip
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import supergram
from pipeline.cli import main
from tests.archives import Archive

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "examples/sample-act.txt"


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("needs the real documents in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def real_act(data):
    """The text of a Canadian act of middling length."""
    with gzip.open(data / "canada/acts-en.jsonl.gz", "rt", encoding="utf-8") as records:
        return next(text for line in records if 120_000 < len(text := json.loads(line)["text"]) < 200_000)


@pytest.fixture(scope="module")
def sample():
    return supergram.extract(supergram.read(SAMPLE))


@pytest.fixture
def command(capsys):
    """Runs `supergram` in this process, and returns its status, output and messages."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def archive(tmp_path, command):
    return Archive(tmp_path, command)
