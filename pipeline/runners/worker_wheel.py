"""A wheel of the code that is running, from a checkout or an install, with no build tool or network."""

import base64
import hashlib
import re
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from supergram import __version__
from transforms.object_stores import CLIENTS, has_extra

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("supergram", "transforms", "pipeline")
_WHEEL = "Wheel-Version: 1.0\nGenerator: supergram\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel(folder: Path) -> Path:
    info = f"supergram-{__version__}.dist-info"
    headers = ["Metadata-Version: 2.1", "Name: supergram", f"Version: {__version__}", "License: Apache-2.0"]
    headers += [f"Requires-Dist: {requirement}" for requirement in _pinned_requirements()]
    headers += _extras()
    contents = {
        path.relative_to(_ROOT).as_posix(): path.read_bytes()
        for package in _PACKAGES
        for path in sorted((_ROOT / package).rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith(".")
    }
    contents[f"{info}/METADATA"] = "\n".join([*headers, ""]).encode()
    contents[f"{info}/WHEEL"] = _WHEEL.encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in contents.items()]
    contents[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    wheel = folder / f"supergram-{__version__}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return wheel


def _extras() -> Iterator[str]:
    """Beam installs a staged wheel without extras, so those that this machine has become requirements."""
    for extra in CLIENTS:
        condition = "" if has_extra(extra) else f'; extra == "{extra}"'
        yield f"Provides-Extra: {extra}"
        yield f"Requires-Dist: apache-beam[{extra}]=={metadata.version('apache-beam')}{condition}"


def _pinned_requirements() -> Iterator[str]:
    """Workers get this machine's versions, since they load its pickles and must give its results."""
    if (_ROOT / "setup.py").is_file() and (listed := _ROOT / "requirements.txt").is_file():
        requirements = listed.read_text(encoding="utf-8").splitlines()
    else:
        requirements = metadata.requires("supergram") or []
    for requirement in requirements:
        name = re.match(r"[A-Za-z][\w.-]*+(?!\[)", requirement)
        if name and "extra ==" not in requirement:
            try:
                yield f"{name[0]}=={metadata.version(name[0]).partition('+')[0]}"
            except metadata.PackageNotFoundError:
                yield requirement


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
