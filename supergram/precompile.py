"""`python -m supergram.precompile` fills numba's cache, so that no later run waits for the compiler.

The cache is for one kind of CPU. For an image that runs on others, set NUMBA_CPU_NAME=generic and
NUMBA_CACHE_DIR, to the same values here and at run time.
"""

import importlib
import re
from pathlib import Path

from supergram.arrays.kernel import compile_all


def precompile() -> None:
    package = Path(__file__).parent
    for path in sorted(package.rglob("*.py")):
        if re.search(r"^@\w*kernel$", path.read_text(encoding="utf-8"), re.MULTILINE):
            steps = path.relative_to(package.parent).with_suffix("").parts
            importlib.import_module(".".join(steps).removesuffix(".__init__"))
    compile_all()


if __name__ == "__main__":
    precompile()
