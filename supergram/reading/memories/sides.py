"""From translation units to a document for each language, in which line N is unit N."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from supergram.legal.structure import Structure, Translation
from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile

UNSTATED_SOURCE, UNSTATED_TARGET = "source", "target"  # In place of a language that the file does not give
_MOST_CHARACTERS = 500_000  # in the longest language of one stretch


class Unit(NamedTuple):
    """`texts` are by language."""

    source: str
    texts: dict[str, str]


def documents_of(units: Iterable[Unit | Rejection], file: InputFile) -> Iterator[Document | Rejection]:
    """A long memory is cut into stretches. If it breaks off, the units before that are kept."""
    waiting: list[Unit] = []
    size, number = 0, 1
    try:
        for unit in units:
            if isinstance(unit, Rejection):
                yield unit
            elif texts := _translated(unit):
                waiting.append(Unit(unit.source, texts))
                size += max(map(len, texts.values()))
            if size > _MOST_CHARACTERS:
                full, waiting, size, number = waiting, [], 0, number + 1
                yield from _sides(full, file, number - 1)
    except Exception:
        yield from _sides(waiting, file, number)
        raise
    yield from _sides(waiting, file, number)


def _translated(unit: Unit) -> dict[str, str]:
    """Each on one line. A target that only repeats its source was never translated."""
    texts = {language: " ".join(text.split()) for language, text in unit.texts.items()}
    source = unit.source if unit.source in texts else next(iter(texts), "")
    return {code: text for code, text in texts.items() if text and (code == source or text != texts[source])}


def _sides(units: list[Unit], file: InputFile, number: int) -> Iterator[Document]:
    if not units:
        return
    languages = dict.fromkeys(language for unit in units for language in unit.texts)
    texts = {language: "\n".join(unit.texts.get(language, "") for unit in units) for language in languages}
    source = units[0].source if units[0].source in texts else next(iter(texts))
    # Two files that translate one source are then one work, although that source counts only once.
    work = hashlib.sha256(texts[source].encode()).hexdigest()[:16]
    for language, text in texts.items():
        stated = "" if language in (UNSTATED_SOURCE, UNSTATED_TARGET) else language
        structure = Structure((), translation=Translation(stated, work, language == units[0].source))
        yield Document(
            text, f"{file.name}{f':{number}' * (number > 1)}:{language}", file.source, structure=structure
        )
