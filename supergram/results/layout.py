"""The names inside a result folder. See docs/tables.md."""

FORMAT_VERSION = 1
MANIFEST = "run.json"
GENERATIONS = "generations"
CURRENT = "current"
MARKER = f"{GENERATIONS}/.supergram"
LOCK = f"{GENERATIONS}/.lock"
TOKENS = "tokens"  # In a generation: the segments.
WINDOWS = "windows"
