"""A limit on the size of files fails a write as a full disk does."""

import gc
import resource
import tempfile
from contextlib import contextmanager

import pytest

from supergram.model.errors import SupergramError
from supergram.model.ruleset import RuleSet
from supergram.termbase.evaluation.metrics import evaluate
from supergram.termbase.evaluation.plot import save_plot
from supergram.termbase.exports.writers import WRITERS
from supergram.termbase.training import save_rules

WRITES = {
    **dict.fromkeys(WRITERS, lambda result, path: result.export(path, path.suffix[1:])),
    **dict.fromkeys(
        ("png", "svg", "pdf"), lambda result, path: save_plot(evaluate(result.terms, ["seed steward"]), path)
    ),
    "html": lambda result, path: result.report(path),
    "json": lambda _, path: save_rules(RuleSet(()), path),
}


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("kind", WRITES)
def test_a_failed_write_names_its_cause_and_leaves_only_the_old_file(sample, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    WRITES[kind](sample, path := tmp_path / f"file.{kind}")
    old = path.read_bytes()
    for share in (0, 0.1, 0.5, 0.9):
        with (
            pytest.raises(SupergramError, match=rf"file\.{kind}: .*File too large"),
            room_for(int(share * len(old))),
        ):
            WRITES[kind](sample, path)
        assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], old)
    gc.collect()  # A writer that was left open complains only now.
