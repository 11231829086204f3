"""The names inside a result folder. See docs/tables.md."""

import re
from datetime import UTC, datetime

FORMAT_VERSION = 2
MANIFEST = "run.json"
GENERATIONS = "generations"
CURRENT = "current"
MARKER = f"{GENERATIONS}/.supergram"
LOCK = f"{GENERATIONS}/.lock"
TOKENS = "tokens"  # In a generation: the segments.
WINDOWS = "windows"
UNFINISHED = ".unfinished"  # Beside a generation and after its name, until it may be committed.
TEXT_TABLES = ("documents", "set_aside")


def is_generation(name: str) -> bool:
    return bool(re.fullmatch(r"\d{8}T\d{6}-[0-9a-f]+", name))


def window_name(start: float) -> str:
    """The folder in WINDOWS of the window that starts then, in seconds since the epoch."""
    return f"{datetime.fromtimestamp(start, UTC):%Y%m%dT%H%M%SZ}"
