"""Inputs of a given size in several shapes, cut from real legislation where they hold prose."""

import json
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import supergram

_SENTENCE = "The operator of a registered storage facility shall keep an annual inspection record. "


def _texts(data: Path, language: str, words: int) -> Iterator[str]:
    """Canada's documents up to the given size, or all that there are."""
    for document in supergram.read(data / f"canada/*-{language}.jsonl.gz"):
        pieces = document.text.split(" ")[:words]
        yield " ".join(pieces)
        if (words := words - len(pieces)) <= 0:
            return


def _collection(folder: Path, texts: Iterator[str]) -> None:
    with open(folder / "texts.jsonl", "w") as file:
        file.writelines(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))


def _one_file(folder: Path, text: str) -> None:
    (folder / "text.txt").write_text(text, encoding="utf-8")


def _small_files(folder: Path, data: Path, words: int) -> None:
    pieces = " ".join(_texts(data, "en", words)).split(" ")
    for start in range(0, len(pieces), 200):
        (folder / f"{start}.txt").write_text(" ".join(pieces[start : start + 200]), encoding="utf-8")


def _numbers(words: int) -> str:
    chance = random.Random(0)
    cells = ("\t".join(f"{chance.uniform(0, 1e6):.2f}" for _ in range(8)) for _ in range(words // 10))
    return "\n".join(f"Row {number}\t{row}" for number, row in enumerate(cells))


# Each writes `words` words into an empty folder.
SHAPES: dict[str, Callable[[Path, Path, int], None]] = {
    "law": lambda folder, data, words: _collection(folder, _texts(data, "en", words)),
    "french": lambda folder, data, words: _collection(folder, _texts(data, "fr", words)),
    "small files": _small_files,
    "one file": lambda folder, data, words: _one_file(folder, "\n".join(_texts(data, "en", words))),
    "numbers": lambda folder, _, words: _one_file(folder, _numbers(words)),
    "endless line": lambda folder, data, words: _one_file(
        folder, re.sub(r"[\W\d]+", " ", " ".join(_texts(data, "en", words)))
    ),
    "one sentence": lambda folder, _, words: _one_file(folder, _SENTENCE * (words // len(_SENTENCE.split()))),
}
