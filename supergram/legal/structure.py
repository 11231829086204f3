"""What a file's markup says of its own text. docs/tables.md describes how it is stored."""

import json
from collections.abc import Iterable
from typing import NamedTuple

# The kinds of tag.
ARTICLE, SECTION, RECITAL, ANNEX, SCHEDULE = "Article", "Section", "Recital", "Annex", "Schedule"
POINT = "point"  # Any labelled unit inside one of the above
ENTRY = "entry"  # One definition in a list of them
QUOTATION = "quotation"  # Text for another act, whose labels are not this act's
NOTE = "note"  # What is printed with the act, and is no provision of it
TERM = "term"  # A term where it is defined
STRESS = "stress"  # Words that are set off, as a defined term may be


class Tag(NamedTuple):
    kind: str
    label: str  # as written
    start: int
    end: int


class Translation(NamedTuple):
    """The text is one language of a memory. Its lines match those of the other texts of that `work`."""

    language: str  # empty if the file does not say
    work: str
    is_source: bool


class Structure(NamedTuple):
    """`tags` are in the order of the text, outer ones first. `act` is cited in a `style` of `citing`."""

    tags: tuple[Tag, ...]
    style: str = ""
    act: str = ""
    translation: Translation | None = None

    def to_json(self) -> str:
        given = {name: value for name, value in self._asdict().items() if value is not None}
        return json.dumps(given, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, pieces: Iterable[str | None]) -> "Structure | None":
        """From what is stored with each piece of one text, in order."""
        stored = [json.loads(piece) for piece in pieces if piece]
        if not stored:
            return None
        tags = dict.fromkeys(Tag(*tag) for piece in stored for tag in piece["tags"])
        translation = Translation(*stored[0]["translation"]) if "translation" in stored[0] else None
        return cls(tuple(tags), stored[0]["style"], stored[0]["act"], translation)

    def between(self, start: int, end: int) -> "Structure":
        """The tags that touch a piece of the text. Their offsets stay those of the whole."""
        return self._replace(tags=tuple(tag for tag in self.tags if tag.start < end and tag.end > start))

    def counted_from(self, start: int) -> "Structure":
        moved = (tag._replace(start=max(tag.start - start, 0), end=tag.end - start) for tag in self.tags)
        return self._replace(tags=tuple(moved)) if start else self
