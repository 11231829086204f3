"""Seeded sequences of mishaps, against a plain model. SUPERGRAM_MISHAPS=100 gives the long version."""

import os
import random
import shutil
from itertools import count

import pytest

from supergram.files.systems import LocalFiles
from supergram.store.folder import ResultFolder
from tests.tables import rows
from tests.test_archive import drop_links, fail_reads

MISHAPS = [
    "edit",
    "cut",
    "move",
    "link",
    "delete",
    "overwrite",
    "lose_a_link",
    "fail_a_read",
    "kill",
    "extract",
    "prune",
]


class Story:
    """`stored` is what the archive must hold: each act's text by its name, and each row by its text."""

    def __init__(self, archive, seed, monkeypatch):
        self.archive, self.chance, self.monkeypatch = archive, random.Random(seed), monkeypatch
        self.numbers, self.stored = count(), {}
        self.files, self.rows = {}, []
        self.put("steady.txt", self.text())
        for _ in range(3):
            self.put(f"act{next(self.numbers)}.txt", self.text())
        self.overwrite()
        self.update()

    def text(self, sentences=12):
        return " ".join(
            f"The lot {next(self.numbers)} is in bin {next(self.numbers)}." for _ in range(sentences)
        )

    def put(self, name, text):
        self.files[name] = text
        self.archive.put(name, text)

    def some_act(self):
        if not (names := sorted(self.files.keys() - {"steady.txt"})):
            self.put(name := f"act{next(self.numbers)}.txt", self.text())
            return name
        return self.chance.choice(names)

    def edit(self):
        self.put(name := self.some_act(), f"{self.files[name]} {self.text(2)}")

    def cut(self):
        self.put(name := self.some_act(), self.files[name][: self.chance.choice([0, 30, 250])])

    def delete(self):
        (self.archive.inbox / (name := self.some_act())).unlink()
        del self.files[name]

    def overwrite(self):
        self.rows = [self.text(1), *self.rows[:1], self.text(1)]
        (self.archive.inbox / "day.csv").write_text("\n".join(["text", *self.rows]))

    def move(self):
        """With an edit, before any update has seen the new place."""
        inbox = self.archive.inbox.resolve()
        self.archive.inbox = inbox.rename(inbox.with_name(f"in{next(self.numbers)}"))
        self.edit()

    def link(self):
        inbox = self.archive.inbox.resolve()
        self.archive.inbox = inbox.with_name(f"link{next(self.numbers)}")
        self.archive.inbox.symlink_to(inbox)
        self.edit()

    def lose_a_link(self):
        names = self.chance.choice([["current"], ["run.json"], []])
        drop_links(self.archive.out, *(name for name in names if (self.archive.out / name).is_symlink()))

    def fail_a_read(self):
        self.edit()
        with self.monkeypatch.context() as patch:
            fail_reads(patch, name := self.some_act())
            self.update(unread=name)

    def prune(self):
        self.delete()
        if self.run("update", "--prune")[0] == 0:
            self.stored = {key: text for key, text in self.stored.items() if key in (*self.files, *self.rows)}
            self.take_in()

    def extract(self):
        """It may do nothing that an update would not."""
        if self.run("extract")[0] == 0:
            self.take_in()

    def kill(self):
        """Puts the folders back as they were at some step of an update, with nothing cleaned up."""
        self.edit()
        root, copy = self.archive.out.parent, self.archive.out.with_name("copy")
        in_commit = self.chance.random() < 0.7
        steps, last, is_counting = count(), self.chance.randrange(1, 9 if in_commit else 30), [not in_commit]

        def watched(original, starts=False):
            def step(*arguments):
                is_counting[0] |= starts
                if is_counting[0] and next(steps) == last:
                    for name in ("out", "temp"):
                        shutil.copytree(root / name, copy / name, symlinks=True)
                return original(*arguments)

            return step

        with self.monkeypatch.context() as patch:
            for owner, name in ((LocalFiles, "create"), (LocalFiles, "remove"), (os, "replace")):
                patch.setattr(owner, name, watched(getattr(owner, name)))
            patch.setattr(ResultFolder, "commit", watched(ResultFolder.commit, starts=True))
            self.run("update")
        if copy.exists():
            for name in ("out", "temp"):
                shutil.rmtree(root / name)
                (copy / name).rename(root / name)
            copy.rmdir()
        if self.chance.random() < 0.5:
            self.lose_a_link()

    def run(self, command, *options):
        options += (
            "--method=cps2",
            "--language=en",
            "--workers=1",
            f"--temp_location={self.archive.out.parent}/temp",
        )
        return self.archive.command(command, self.archive.inbox, "-o", self.archive.out, *options)

    def update(self, unread=None):
        status, _, message = self.run("update")
        assert status == 0 or "all that is new was rejected" in message, message
        self.take_in(unread)

    def take_in(self, unread=None):
        for name, text in self.files.items():
            if text and name != unread and len(text) >= len(self.stored.get(name, "")) / 5:
                self.stored[name] = text
        self.stored |= {row: row for row in self.rows}
        result = self.archive.result
        held = {
            text if ":" in name else name: text for name, text in rows(result.documents, "document", "text")
        }
        assert (held, len(result.documents), len(result.set_aside)) == (self.stored, len(self.stored), 0)
        assert (len(self.archive.generations), os.listdir(self.archive.out.parent / "temp")) == (1, [])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SUPERGRAM_MISHAPS", "4"))))
def test_no_text_is_lost_and_none_counts_twice(archive, seed, monkeypatch):
    story = Story(archive, seed, monkeypatch)
    for mishap in story.chance.sample(MISHAPS, len(MISHAPS)):
        getattr(story, mishap)()
        story.update()
