"""Inputs of a given size in several shapes, cut from real legislation where they hold prose.

`python -m benchmarks.shapes SHAPE WORDS DATA FOLDER` writes one.
"""

import random
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import escape
from itertools import cycle, product
from pathlib import Path

import supergram
from benchmarks.formats import WRITERS
from supergram.reading.document import Document

_SENTENCE = "The operator of a registered storage facility shall keep an annual inspection record. "
_UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>\n'
_WORDS_PER_FILE = 2_000_000  # Well within the limit for formats that are parsed whole.
_TEXTS = {
    "en": "canada/*-en.jsonl.gz",
    "fr": "canada/*-fr.jsonl.gz",
    "de": "formats/formex/*DE.*",
    "new": "canada/regulations-en.jsonl.gz",
}
# A short law in each schema.
_NATIONAL = [
    "national/ca/S-8.en.xml",
    "national/de/behg.xml",
    "national/ie/environment-misc-provisions-act-2015.xml",
    "national/nl/wet-op-de-zorgtoeslag.xml",
    "national/uk/nisr-2007-311.xml",
    "national/us/114publ254.xml",
    "national/us/ecfr-title1.xml",
]

# Files beside a corpus.
WORD_COUNT = "words"
NEW_TEXT = "new.txt"

# Writes into an empty folder, from the data, so many words. If it can only come near, it says how many.
Shape = Callable[[Path, Path, int], int | None]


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


def _law(folder: Path, data: Path, words: int) -> None:
    """With a hundredth as much other law beside it, for an update."""
    _collection("en", folder, data, words)
    WRITERS["txt"](folder.with_name(NEW_TEXT), list(_texts(data, "new", words // 100)))


def _national(folder: Path, data: Path, words: int) -> int:
    """Copies of the whole set, since markup cannot be cut."""
    laws = [data / name for name in _NATIONAL]
    size = sum(len(document.text.split()) for document in supergram.read(*laws))
    copies = max(1, round(words / size))
    for number, law in product(range(copies), laws):
        shutil.copyfile(law, folder / f"{number}-{law.name}")
    return copies * size


def _translations(data: Path, words: int) -> Iterator[tuple[Document, Document]]:
    """Whole acts in English and French, as many as fit the given size."""
    french = {act.id: act for act in supergram.read(data / "canada/acts-fr.jsonl.gz")}
    for act in supergram.read(data / "canada/acts-en.jsonl.gz"):
        if (other := french.get(act.id)) and (size := act.text.count(" ") + other.text.count(" ")) <= words:
            words -= size
            yield act, other


def _parallel_texts(folder: Path, data: Path, words: int) -> int:
    written = 0
    for number, pair in enumerate(_translations(data, words)):
        for language, act in zip(("en", "fr"), pair, strict=True):
            (folder / f"act-{number}.{language}.txt").write_text(act.text, encoding="utf-8")
            written += len(act.text.split())
    return written


def _memory(folder: Path, data: Path, words: int) -> int:
    """The lines of the acts that have as many in both languages, numbered so that repeats differ."""
    pairs = ([act.text.splitlines() for act in pair] for pair in _translations(data, sys.maxsize))
    units = (
        unit for ours, theirs in pairs if len(ours) == len(theirs) for unit in zip(ours, theirs, strict=True)
    )
    written = 0
    with open(folder / "memory.tmx", "w", encoding="utf-8") as file:
        file.write('<tmx version="1.4"><header srclang="en"/><body>\n')
        for number, unit in enumerate(cycle(units)):
            file.write(_UNIT.format(*(f"{number} {escape(side)}" for side in unit)))
            if (written := written + len(" ".join(unit).split())) >= words:
                break
        file.write("</body></tmx>")
    return written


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
    "law": _law,
    "French": partial(_collection, "fr"),
    "German": partial(_collection, "de"),
    "small files": _small_files,
    "one file": _one_file(lambda data, words: _texts(data, "en", words)),
    "numbers": _one_file(lambda _, words: _numbers(words)),
    "endless line": _one_file(
        lambda data, words: [re.sub(r"[\W\d]+", " ", " ".join(_texts(data, "en", words)))]
    ),
    "one sentence": _one_file(lambda _, words: [_SENTENCE * (words // len(_SENTENCE.split()))]),
}
BILINGUAL: dict[str, Shape] = {"parallel texts": _parallel_texts, "memory": _memory}
FORMATS: dict[str, Shape] = {f".{extension}": partial(_in_format, extension) for extension in WRITERS}
FORMATS["national XML"] = _national


def main(shape: str, words: int, data: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    written = (SHAPES | BILINGUAL | FORMATS)[shape](folder, data, words)
    folder.with_name(WORD_COUNT).write_text(str(written or words))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]), Path(sys.argv[4]))
