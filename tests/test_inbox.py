import errno
import io
import json
import pickle

import pytest

from supergram.files.systems import LocalFiles, local_files
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.inbox import Inbox
from supergram.reading.sources import find_sources


class Watched:
    def __init__(self, folder):
        self.folder, self.inbox, self.now = folder, Inbox(), 0
        folder.mkdir()

    def look(self, files=None, after=10):
        """The ids of the documents and the reasons of the rejections."""
        self.now += after
        self.inbox = pickle.loads(pickle.dumps(self.inbox))  # As the runner keeps it.
        listing = find_sources([self.folder], local_files)
        items = self.inbox.take(listing, self.now, files or LocalFiles(), Fields())
        return [item.reason if isinstance(item, Rejection) else item.id for item in items]

    def settle(self, files=None):
        assert self.look(files) == []
        return self.look(files)

    def write(self, *records):
        (self.folder / "a.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))


@pytest.fixture
def watched(tmp_path):
    return Watched(tmp_path / "inbox [2027]")


def test_a_file_is_read_once_and_hidden_and_unfinished_ones_never(watched):
    for name in ("sub/a [1].txt", ".b.txt", "c.txt.part"):
        (path := watched.folder / name).parent.mkdir(exist_ok=True)
        path.write_text("Some text.")
    assert [watched.look() for _ in range(3)] == [[], ["sub/a [1].txt"], []]


def test_a_file_that_grows_waits(watched):
    for size in (1, 2, 3):
        (watched.folder / "a.txt").write_text("Some text. " * size)
        assert watched.look() == []
    assert watched.look() == ["a.txt"]


def test_a_file_that_changes_while_it_is_read_is_read_again(watched):
    class Growing(LocalFiles):
        def open(self, path):
            watched.write({"id": "a", "text": "One."}, {"id": "b", "text": "Two."})
            return super().open(path)

    watched.write({"id": "a", "text": "One."})
    assert watched.settle(Growing()) == []
    assert watched.settle() == ["a", "b"]


def test_only_the_news_of_a_changed_file_are_given(watched):
    first = [{"id": "a", "text": "One."}, {"id": "b", "text": "Two."}, {"text": "Three."}]
    watched.write(*first)
    assert watched.settle() == ["a", "b", "a.jsonl:3"]
    (watched.folder / "a.jsonl").touch()
    assert watched.settle() == []
    watched.write(first[0], {"id": "b", "text": "Other."}, first[2], {"text": "Four."})
    assert watched.settle() == ["b", "a.jsonl:4"]
    watched.write(*first)
    assert watched.settle() == ["b"]


@pytest.mark.parametrize("record", [{"id": "a", "text": "One."}, {"text": "One."}])
def test_records_that_replace_together_are_given_together(watched, record):
    watched.write(record)
    watched.settle()
    watched.write(record, record)
    assert len(watched.settle()) == 2


def test_a_read_that_fails_half_way_gives_nothing_and_is_tried_again(watched):
    class Breaking(io.FileIO):
        def readinto(self, buffer):
            if self.tell() > 2_000_000:
                raise OSError(errno.EIO, "Input/output error")
            return super().readinto(buffer)

    class Failing(LocalFiles):
        def open(self, path):
            return io.BufferedReader(Breaking(path))

    watched.write(*({"id": str(number), "text": "Some text. " * 10_000} for number in range(60)))
    assert watched.settle(Failing()) == ["it cannot be read: Input/output error. It will be tried again."]
    assert watched.look(Failing()) == []
    assert watched.look() == [str(number) for number in range(60)]
    assert watched.look() == []


def test_a_file_is_forgotten_an_hour_after_it_has_gone(watched, tmp_path):
    (path := watched.folder / "a.txt").write_text("Some text.")
    watched.settle()
    path.rename(tmp_path / "away")
    assert (watched.look(), watched.look(after=3599), len(watched.inbox)) == ([], [], 1)
    (tmp_path / "away").rename(path)
    assert watched.settle() == []
    path.unlink()
    assert (watched.look(), watched.look(after=3600), len(watched.inbox)) == ([], [], 0)
