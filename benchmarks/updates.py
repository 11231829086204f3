"""Time an update that adds a small share of a corpus, against a rebuild, each beyond its start-up."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import markdown
from benchmarks.commands import SAMPLE, extract_command, module_command
from benchmarks.measure import measure


def split(folder: Path, corpus: list[str], every: int) -> None:
    """One document in `every` goes to new.jsonl, and the rest to old.jsonl."""
    import supergram

    with open(folder / "old.jsonl", "w") as old, open(folder / "new.jsonl", "w") as new:
        for number, document in enumerate(supergram.read(*corpus)):
            print(
                json.dumps({"id": document.id, "text": document.text}),
                file=new if number % every == every - 1 else old,
            )
        print(json.dumps({"text": "The end."}), file=new)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.updates", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=os.path.abspath)
    parser.add_argument(
        "--every", type=int, default=100, help="one document in so many is new (default: 100)"
    )
    parser.add_argument("--split-into", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.split_into:
        split(options.split_into, options.corpus, options.every)
        sys.exit()
    rows = []
    with tempfile.TemporaryDirectory(prefix="supergram-updates-") as scratch:
        old, new, out = (Path(scratch, name) for name in ("old.jsonl", "new.jsonl", "out"))
        measure(
            module_command(
                "benchmarks.updates", *options.corpus, f"--every={options.every}", "--split-into", scratch
            )
        )
        for method in ("cps2", "blend"):
            chosen = ("--method", method)
            start_up = min(measure(extract_command([SAMPLE], out, chosen)).cpu_seconds for _ in range(2))
            rebuild = measure(extract_command([old], out, chosen)).cpu_seconds - start_up
            update = (
                measure(module_command("pipeline", "update", new, "-o", out, "--quiet")).cpu_seconds
                - start_up
            )
            rows.append([f"`{method}`", f"{rebuild:.1f}", f"{update:.1f}", f"{update / rebuild:.0%}"])
    print(markdown.table(["Method", "Rebuild, CPU s", "Update, CPU s", "Share"], rows))


if __name__ == "__main__":
    main()
