"""One cell of the table of features: a feature through an interface, warm, in a process of its own."""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import supergram
from benchmarks.commands import SAMPLE
from pipeline.cli import main as command
from pipeline.process import skip_optional_imports, tune_process
from supergram.exports.formats import WRITERS
from supergram.methods import METHODS

EXTRACTIONS = [*METHODS, "document scope"]
# The interfaces that offer each feature.
FEATURES = (
    dict.fromkeys(EXTRACTIONS, ("command", "python", "beam"))
    | dict.fromkeys([*(f"export {name}" for name in WRITERS), "report"], ("command", "python"))
    | {"update": ("command",), "show": ("command",), "show term": ("command",), "annotate": ("python",)}
)

Work = Callable[[], object]


def prepare(feature: str, interface: str, corpus: Path, folder: Path) -> Work:
    """`corpus` has a result beside it, named `out`, and rules, named `rules.json`."""
    if feature in EXTRACTIONS:
        return _extraction(feature, interface, corpus, folder / "out")
    out, file = corpus.with_name("out"), folder / "file"
    verb, _, detail = feature.partition(" ")
    if feature == "update":
        shutil.copytree(out, folder / "out", symlinks=True)
        (folder / "new.txt").write_text(SAMPLE.read_text(encoding="utf-8") + "\nAmended.", encoding="utf-8")
        return _command("update", folder / "new.txt", "-o", folder / "out", "--quiet")
    if feature == "annotate":
        result, texts = supergram.load(out), [document.text for document in supergram.read(corpus)]
        return lambda: list(map(result.annotate, texts))
    if verb == "show":
        return _command(
            "show", out, *supergram.load(out).terms["term"].slice(0, bool(detail) + 0).to_pylist()
        )
    if interface == "command":
        return _command(verb, out, "-o", file, *(["--format", detail, "--top", "30000"] if detail else []))
    return lambda: (
        supergram.load(out).export(file, detail, top=30_000) if detail else supergram.load(out).report(file)
    )


def _extraction(feature: str, interface: str, corpus: Path, out: Path) -> Work:
    options: dict[str, Any] = {"scope": "document"} if feature == "document scope" else {"method": feature}
    for name in METHODS[options.get("method", "blend")].needs:
        options[name] = SAMPLE if name == "reference" else corpus.with_name("rules.json")
    if interface == "python":
        return lambda: supergram.extract(supergram.read(corpus), **options).occurrences
    if interface == "command":
        return _command(
            "extract", corpus, "-o", out, "--quiet", *(f"--{name}={value}" for name, value in options.items())
        )

    def on_beam() -> None:
        from pipeline.beam_options import make_pipeline
        from transforms import ExtractTerms, ReadDocuments, WriteTables

        pipeline = make_pipeline([], None)
        pipeline | ReadDocuments(str(corpus)) | ExtractTerms(**options) | WriteTables(str(out))
        pipeline.run().wait_until_finish()

    return on_beam


def _command(*arguments: object) -> Work:
    def run() -> None:
        if status := command(list(map(str, arguments))):
            raise SystemExit(status)

    return run


def main(feature: str, interface: str, warm_up: str, corpus: str, figures: str) -> None:
    tune_process()
    skip_optional_imports()
    for path in (warm_up, corpus):
        with tempfile.TemporaryDirectory(prefix="supergram-cell-") as folder:
            work = prepare(feature, interface, Path(path), Path(folder))
            started = time.process_time()
            work()
            seconds = time.process_time() - started
    Path(figures).write_text(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
