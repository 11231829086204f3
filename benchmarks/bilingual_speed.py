"""The cost of a bilingual run: beside eflomal's word alignment, and beside its two languages alone."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from benchmarks import markdown
from benchmarks.commands import extract_command
from benchmarks.measure import Cost, measure

_EFLOMAL = (
    "import sys, eflomal; ours, theirs = sys.argv[1:];"
    "eflomal.Aligner().align(open(ours), open(theirs), ours + '.forward', ours + '.reverse')"
)


def write_passages(out: Path, folder: Path) -> list[str]:
    """Our aligned passages, tokenized, so that eflomal pays for the words alone."""
    import supergram

    result = supergram.load(out)
    texts = {row["document"]: row["text"] for row in result.documents.to_pylist()}
    paths = []
    for side in ("", "other_"):
        spans = zip(
            *(result.alignments[side + name].to_pylist() for name in ("document", "start", "end")),
            strict=True,
        )
        lines = (re.findall(r"\w+|[^\w\s]", texts[name][start:end].lower()) for name, start, end in spans)
        (path := folder / f"{side}passages").write_text(
            "".join(" ".join(line) + "\n" for line in lines), "utf-8"
        )
        paths.append(str(path))
    return paths


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bilingual_speed", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with bilingual/ and canada/ in it")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python that has eflomal")
    options = parser.parse_args()
    data, costs = options.data.resolve(), dict[str, Cost]()
    with tempfile.TemporaryDirectory() as name:
        out, acts = Path(name) / "out", [data / f"canada/acts-{code}.jsonl.gz" for code in ("en", "fr")]
        measure(extract_command(sorted(data.glob("bilingual/texts/*"))[:2], out))  # Compiles the kernels.
        for label, inputs in {"English acts": acts[:1], "French acts": acts[1:], "Both": acts}.items():
            costs[label] = measure(extract_command(inputs, out))
        known = ["--known-terms", str(data / "bilingual/pairs.tsv")]
        costs["118 acts, the whole command"] = measure(
            extract_command([data / "bilingual/texts"], out, known)
        )
        costs["118 acts, eflomal"] = measure(
            [options.peer_python, "-c", _EFLOMAL, *write_passages(out, Path(name))]
        )
    rows = [
        [label, f"{one.cpu_seconds:.1f}", f"{one.peak_bytes / 2**30:.2f}"] for label, one in costs.items()
    ]
    print(markdown.table(["Run", "CPU s", "Peak GiB"], rows))


if __name__ == "__main__":
    main()
