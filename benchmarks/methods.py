"""Time the extract command with each method, against cps2. The corpus is also its own reference."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import markdown
from benchmarks.commands import SAMPLE, extract_command, module_command
from benchmarks.measure import measure
from supergram.methods import METHODS


def train_rules(scratch: Path) -> Path:
    """Rules that find the sample's noun phrases: what they say does not change their cost."""
    measure(extract_command([SAMPLE], scratch / "sample", ("--method", "pos")))
    listing = "import supergram, sys; terms = supergram.load(sys.argv[1]).terms['term'].to_pylist()\n"
    listing += "open(sys.argv[2], 'w', encoding='utf-8').write('\\n'.join(terms))"
    measure([sys.executable, "-c", listing, str(scratch / "sample"), str(scratch / "gold.txt")])
    measure(
        module_command(
            "pipeline", "train", SAMPLE, "--gold", scratch / "gold.txt", "-o", scratch / "rules.json"
        )
    )
    return scratch / "rules.json"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.methods", description=__doc__)
    parser.add_argument("corpus", type=os.path.abspath)
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory(prefix="supergram-methods-") as scratch:
        needed = {"reference": corpus, "rules": str(train_rules(Path(scratch)))}
        costs = {}
        for name, entry in METHODS.items():
            options = ["--method", name, *(f"--{option}={needed[option]}" for option in entry.needs)]
            measure(
                extract_command(
                    [SAMPLE], Path(scratch, "out"), [o.replace(corpus, str(SAMPLE)) for o in options]
                )
            )
            costs[name] = measure(extract_command([corpus], Path(scratch, "out"), options))
    rows = []
    for name, cost in costs.items():
        ratio = cost.cpu_seconds / costs["cps2"].cpu_seconds / (1 + ("reference" in METHODS[name].needs))
        rows.append(
            [f"`{name}`", f"{cost.cpu_seconds:.1f}", f"{ratio:.2f}", f"{cost.peak_bytes / 2**20:,.0f}"]
        )
    print(markdown.table(["Method", "CPU s", "Per word read, against `cps2`", "Peak MiB"], rows))


if __name__ == "__main__":
    main()
