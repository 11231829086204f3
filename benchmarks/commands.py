"""The commands that the benchmarks time."""

import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import CHECKOUT

SAMPLE = CHECKOUT / "examples" / "sample-act.txt"


def module_command(module: str, *arguments: str | Path) -> list[str]:
    return [sys.executable, "-m", module, *map(str, arguments)]


def extract_command(inputs: Sequence[str | Path], output: Path, options: Sequence[str] = ()) -> list[str]:
    return module_command("pipeline", "extract", *inputs, "-o", output, *options, "--quiet")
