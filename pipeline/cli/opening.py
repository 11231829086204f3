"""Opens a result, wherever it lies."""

from supergram.files.systems import is_remote
from supergram.termbase.result import Result, load


def open_out(out: str) -> Result:
    if not is_remote(out):
        return load(out)
    from transforms.remote_files import files_for

    return load(out.rstrip("/"), files_for(out))
