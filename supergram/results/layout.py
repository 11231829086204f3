"""The names inside a result folder. See docs/tables.md."""

from datetime import UTC, datetime

FORMAT_VERSION = 1
MANIFEST = "run.json"
GENERATIONS = "generations"
CURRENT = "current"
MARKER = f"{GENERATIONS}/.supergram"
LOCK = f"{GENERATIONS}/.lock"
TOKENS = "tokens"  # In a generation: the segments.
WINDOWS = "windows"


def window_name(start: float) -> str:
    """The folder in WINDOWS of the window that starts then, in seconds since the epoch."""
    return f"{datetime.fromtimestamp(start, UTC):%Y%m%dT%H%M%SZ}"
