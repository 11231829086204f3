"""Each language is a folder of data beside this file. See docs/languages.md for what the files hold."""

from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent


@cache
def supported_languages() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in _FOLDER.glob("*/stop_words.txt")))


@cache
def table(language: str, name: str) -> tuple[tuple[str, ...], ...]:
    """The rows of one of a language's files, split at tabs. A language may lack the file."""
    path = _FOLDER / language / name
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return tuple(tuple(line.split("\t")) for line in lines if line and not line.startswith("#"))


@cache
def word_list(language: str, name: str) -> tuple[str, ...]:
    """The words of one of a language's files."""
    return tuple(word for (line,) in table(language, name) for word in line.split())


@cache
def grammar(language: str, name: str) -> str:
    """One value of a language's grammar.tsv, or nothing if it has none."""
    return next((value for key, value in table(language, "grammar.tsv") if key == name), "")
