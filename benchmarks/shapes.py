"""Inputs of a given size in several shapes, cut from real legislation where they hold prose.

`python -m benchmarks.shapes SHAPE WORDS DATA FOLDER` writes one.
"""

import random
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

import supergram
from benchmarks.formats import WRITERS

_SENTENCE = "The operator of a registered storage facility shall keep an annual inspection record. "
_WORDS_PER_FILE = 2_000_000  # Well within the limit for formats that are parsed whole.
_TEXTS = {
    "en": "canada/*-en.jsonl.gz",
    "fr": "canada/*-fr.jsonl.gz",
    "nl": "formats/formex/*NL.*",
    "de": "formats/formex/*DE.*",
    "es": "formats/formex/*ES.*",
    "it": "formats/akn/*VIGENZA*",
}

Shape = Callable[[Path, Path, int], object]  # Writes into an empty folder, from the data, so many words.


def _texts(data: Path, language: str, words: int) -> Iterator[str]:
    """The documents of a language up to the given size, repeated if need be, but never as exact copies."""
    for number, document in enumerate(cycle(supergram.read(data / _TEXTS[language]))):
        pieces = document.text.split(" ")[:words]
        yield f"{' '.join(pieces)}\n{number}"
        if (words := words - len(pieces)) <= 0:
            return


def _write(folder: Path, extension: str, texts: Iterable[str]) -> None:
    WRITERS[extension](folder / f"texts.{extension}", list(texts))


def _collection(language: str, folder: Path, data: Path, words: int) -> None:
    _write(folder, "jsonl", _texts(data, language, words))


def _in_format(extension: str, folder: Path, data: Path, words: int) -> None:
    """One file, or copies of one."""
    files = -(-words // _WORDS_PER_FILE)
    _write(folder, extension, _texts(data, "en", words // files))
    for number in range(1, files):
        shutil.copy(folder / f"texts.{extension}", folder / f"{number}.{extension}")


def _small_files(folder: Path, data: Path, words: int) -> None:
    pieces = " ".join(_texts(data, "en", words)).split(" ")
    for start in range(0, len(pieces), 200):
        (folder / f"{start}.txt").write_text(" ".join(pieces[start : start + 200]), encoding="utf-8")


def _numbers(words: int) -> Iterator[str]:
    chance = random.Random(0)
    for number in range(words // 10):
        yield "\t".join([f"Row {number}", *(f"{chance.uniform(0, 1e6):.2f}" for _ in range(8))])


def _one_file(lines: Callable[[Path, int], Iterable[str]]) -> Shape:
    return lambda folder, data, words: _write(folder, "txt", lines(data, words))


SHAPES: dict[str, Shape] = {
    "law": partial(_collection, "en"),
    "French": partial(_collection, "fr"),
    "small files": _small_files,
    "one file": _one_file(lambda data, words: _texts(data, "en", words)),
    "numbers": _one_file(lambda _, words: _numbers(words)),
    "endless line": _one_file(
        lambda data, words: [re.sub(r"[\W\d]+", " ", " ".join(_texts(data, "en", words)))]
    ),
    "one sentence": _one_file(lambda _, words: [_SENTENCE * (words // len(_SENTENCE.split()))]),
}
LANGUAGES: dict[str, Shape] = {
    code: partial(_collection, code) for code in _TEXTS if code not in ("en", "fr")
}
FORMATS: dict[str, Shape] = {f".{extension}": partial(_in_format, extension) for extension in WRITERS}

if __name__ == "__main__":
    shape, size, source, target = sys.argv[1:]
    (SHAPES | LANGUAGES | FORMATS)[shape](Path(target), Path(source), int(size))
