"""A folder of documents, and the result that is updated from it."""

import json

import supergram
from tests.tables import assert_same_tables, rows


class Archive:
    def __init__(self, folder, command):
        self.inbox, self.out, self.command = folder / "in", folder / "out", command
        self.inbox.mkdir()

    def put(self, name, *texts):
        records = "\n".join(json.dumps({"id": f"r{at}", "text": text}) for at, text in enumerate(texts))
        (self.inbox / name).write_text(records if name.endswith(".jsonl") else texts[0], encoding="utf-8")

    def update(self, *options, status=0):
        done = self.command("update", self.inbox, "-o", self.out, *options)
        assert done[0] == status, done[2]
        return done[2]

    @property
    def result(self):
        return supergram.load(self.out)

    def assert_as_fresh(self):
        stored = self.result.run["settings"]
        assert_same_tables(
            self.result, supergram.extract(supergram.read(self.inbox), **stored), but=["changes"]
        )

    def extract(self, *options, status=0):
        done = self.command("extract", self.inbox, "-o", self.out, *options)
        assert done[0] == status, done[2]
        return done[2]

    @property
    def texts(self):
        return dict(rows(self.result.documents, "document", "text"))

    @property
    def generations(self):
        return sorted(self.out.glob("generations/[!.]*"))
