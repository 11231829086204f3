"""Tells whoever listens in this process how far the work has come. On a cluster, nobody does."""

from collections.abc import Callable

READ = "Read"
TOKENIZE = "Tokenize"
SEGMENTS = "Segments"  # Not a step: the words that each later pass has to get through.

listeners: list[Callable[[str, int], None]] = []


def report(step: str, amount: int) -> None:
    for listener in listeners:
        listener(step, amount)
