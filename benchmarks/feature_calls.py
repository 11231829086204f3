"""How each feature is called through each interface that offers it."""

import operator
import shutil
from collections import deque
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import supergram
from benchmarks.commands import SAMPLE
from benchmarks.shapes import NEW_TEXT
from pipeline.cli import main as command
from supergram.methods import METHODS
from supergram.termbase.exports.writers import WRITERS

INTERFACES = ("python", "command", "beam")
# The options of each.
EXTRACTIONS: dict[str, dict[str, Any]] = {name: {"method": name} for name in METHODS} | {
    "document scope": {"scope": "document"},
    "cps2 with definitions": {"method": "cps2", "definitions": True},
    "equivalents": {},
}
# Those that are timed on English law, with the interfaces that offer each.
FEATURES = (
    {name: INTERFACES for name in EXTRACTIONS if name != "equivalents"}
    | dict.fromkeys([*(f"export {name}" for name in WRITERS), "report"], ("python", "command"))
    | dict.fromkeys(["check", "check against"], ("python", "command"))
    | dict.fromkeys(["update one act", "update 1%", "show", "show term", "evaluate", "train"], ("command",))
    | {"annotate": ("python",)}
)
_HAS_FINDINGS = 1  # an exit status

Work = Callable[[], object]


def prepare(feature: str, interface: str, corpus: Path, folder: Path) -> Work:
    """`corpus` has its result `out` beside it. The folder above theirs has `gold.txt` and `rules.json`."""
    if feature in EXTRACTIONS:
        return _extraction(feature, interface, corpus, folder / "out")
    if feature == "read":
        return _reading(interface, corpus, folder / "out")
    out, file = corpus.with_name("out"), folder / "file"
    verb, _, detail = feature.partition(" ")
    gold = corpus.parent.with_name("gold.txt")
    if verb == "update":
        shutil.copytree(out, folder / "out", symlinks=True)
        new = corpus.with_name(NEW_TEXT) if detail == "1%" else SAMPLE
        return _command("update", new, "-o", folder / "out", "--quiet")
    if verb == "check":
        return (
            _checking(interface, SAMPLE, against=out) if detail else _checking(interface, corpus, terms=gold)
        )
    if verb == "evaluate":
        return _command("evaluate", out, "--gold", gold)
    if verb == "train":
        # The sample is there so that the smallest corpus has enough of the listed terms.
        return _command("train", corpus, SAMPLE, "--gold", gold, "-o", file)
    if feature == "annotate":
        result, texts = supergram.load(out), [document.text for document in supergram.read(corpus)]
        return lambda: list(map(result.annotate, texts))
    if verb == "show":
        top_term = supergram.load(out).terms["term"].slice(0, 1).to_pylist()
        return _command("show", out, *(top_term if detail else []))
    if interface == "command":
        return _command(verb, out, "-o", file, *(["--format", detail, "--top", "30000"] if detail else []))
    return lambda: (
        supergram.load(out).export(file, detail, top=30_000) if detail else supergram.load(out).report(file)
    )


def _extraction(feature: str, interface: str, corpus: Path, out: Path) -> Work:
    options = dict(EXTRACTIONS[feature])
    for name in METHODS[options.get("method", "blend")].needs:
        options[name] = SAMPLE if name == "reference" else corpus.parent.with_name("rules.json")
    if interface == "python":
        return lambda: supergram.extract(supergram.read(corpus), **options).occurrences
    if interface == "command":
        return _command("extract", corpus, "-o", out, "--quiet", *_flags(options))

    from transforms import ExtractTerms, WriteTables

    return _on_beam(corpus, ExtractTerms(**options), WriteTables(str(out)))


def _checking(interface: str, drafts: Path, **options: Path) -> Work:
    if interface == "python":
        return lambda: supergram.check(supergram.read(drafts), **options)
    return _command("check", drafts, *_flags(options), allowed=_HAS_FINDINGS)


def _reading(interface: str, corpus: Path, out: Path) -> Work:
    """The command cannot only read, so it runs its lightest method."""
    if interface == "python":
        return lambda: deque(supergram.read(corpus), maxlen=0)
    if interface == "beam":
        return _on_beam(corpus)
    return _command(
        "extract", corpus, "-o", out, "--quiet", "--method=frequency", "--all-versions", "--no-occurrences"
    )


def _on_beam(corpus: Path, *steps: Any) -> Work:
    from pipeline.runners.beam_options import make_pipeline
    from transforms import ReadDocuments

    def run() -> None:
        pipeline = make_pipeline([], None)
        reduce(operator.or_, steps, pipeline | ReadDocuments(str(corpus)))
        pipeline.run().wait_until_finish()

    return run


def _flags(options: dict[str, Any]) -> list[str]:
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]


def _command(*arguments: object, allowed: int = 0) -> Work:
    def run() -> None:
        if (status := command(list(map(str, arguments)))) not in (0, allowed):
            raise SystemExit(status)

    return run
