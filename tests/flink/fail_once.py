"""`python -m tests.flink.fail_once NOTE ARGUMENTS` is `supergram ARGUMENTS` with one bundle that fails.

The bundle fails after it has written a file of `occurrences`, whose name goes into the file NOTE.
"""

import sys
from contextlib import suppress

from pipeline.cli import run
from supergram.store.generation import Generation

_write = Generation.write


def _write_then_fail(generation, table, chunk):
    receipt = _write(generation, table, chunk)
    if table == "occurrences":
        with suppress(FileExistsError), open(_note, "x") as note:
            note.write(receipt.file)
            raise RuntimeError("This bundle fails once.")
    return receipt


if __name__ == "__main__":
    _note = sys.argv.pop(1)
    Generation.write = _write_then_fail  # LOOPBACK workers are threads of this process.
    run()
