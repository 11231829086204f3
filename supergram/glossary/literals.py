"""Finds fixed strings, which `str.find` does faster than a pattern."""

from collections.abc import Iterator


def starts_of(literal: str, text: str) -> Iterator[int]:
    start = -1
    while (start := text.find(literal, start + 1)) >= 0:
        yield start
