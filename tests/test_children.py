import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import supergram
from supergram.corpus import marks
from supergram.files.children import ChildEndedError, Children
from tests.conftest import SAMPLE
from tests.tables import assert_same_tables, extract_on_beam


@pytest.fixture
def children():
    yield (own := Children())
    own.stop()


def test_a_child_is_kept_and_hands_back_what_it_returns_or_raises(children):
    first = children.call(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        children.call(int, "x")
    assert children.call(int, "11", base=2) == 3
    assert children.call(os.getpid) == first != os.getpid()


def test_a_child_that_dies_says_so_and_another_takes_its_place(children):
    with pytest.raises(ChildEndedError, match="status 7"):
        children.call(sys.exit, 7)
    assert children.call(abs, -1) == 1


def meet(folder):
    """Returns once two processes are in here together."""
    (folder / str(os.getpid())).touch()
    deadline = time.monotonic() + 60
    while len(list(folder.iterdir())) < 2 and time.monotonic() < deadline:
        time.sleep(0.01)
    return os.getpid()


def test_threads_that_ask_at_once_get_a_child_each(children, tmp_path):
    with ThreadPoolExecutor(2) as threads:
        assert len(set(threads.map(children.call, [meet] * 2, [tmp_path] * 2))) == 2


@pytest.mark.parametrize(("workers", "calls"), [(1, 0), (2, 1)])
def test_several_workers_find_the_same_definitions_in_children(tmp_path, monkeypatch, workers, calls):
    made, original = [], marks._MARKERS.call
    monkeypatch.setattr(marks, "_WORTH_A_PROCESS", 1000)
    monkeypatch.setattr(marks._MARKERS, "call", lambda *given: made.append(1) or original(*given))
    documents = list(supergram.read(SAMPLE))
    assert_same_tables(extract_on_beam(documents, tmp_path / "out", workers), supergram.extract(documents))
    assert len(made) == calls


def test_a_run_goes_on_if_no_child_can_start(tmp_path, monkeypatch):
    monkeypatch.setattr(marks, "_WORTH_A_PROCESS", 1000)
    monkeypatch.setattr(marks, "_MARKERS", Children())
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    documents = list(supergram.read(SAMPLE))
    assert_same_tables(extract_on_beam(documents, tmp_path / "out", 2), supergram.extract(documents))
