"""Opens a result, wherever it lies."""

from supergram.files import is_remote
from supergram.results.result import Result, load


def open_out(out: str) -> Result:
    if not is_remote(out):
        return load(out)
    from transforms.files import files_for  # Beam takes most of a second to import.

    return load(out.rstrip("/"), files_for(out))
