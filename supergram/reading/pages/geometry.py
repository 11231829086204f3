"""Text with a place on a page. Lengths are in points, and y grows downwards."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

SAME_ROW = 0.5  # of the text's height


@dataclass(slots=True)
class Run:
    """Words that follow one another on one baseline. `order` is their place in the file."""

    text: str
    left: float
    right: float
    baseline: float
    height: float
    order: int
    first_word_width: float
    opens_note: bool = False
    has_hanging_label: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    def is_level_with(self, other: "Run") -> bool:
        distance = abs(self.baseline - other.baseline)
        return distance < SAME_ROW * self.height or distance < SAME_ROW * other.height

    def is_above(self, other: "Run") -> bool:
        overlaps = self.left < other.right and other.left < self.right
        return overlaps and self.baseline < other.baseline and not self.is_level_with(other)


Row = list[Run]


@dataclass(slots=True)
class Page:
    """`layers` holds the rows of each direction of writing, the main one first."""

    layers: list[list[Row]]
    is_picture: bool


def rows_of(runs: Iterable[Run]) -> list[Row]:
    """From top to bottom, each from left to right."""
    rows: list[Row] = []
    for run in sorted(runs, key=attrgetter("baseline")):
        if rows and run.is_level_with(rows[-1][0]):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=attrgetter("left")) if len(row) > 1 else row for row in rows]


def text_of(row: Row) -> str:
    return " ".join(run.text for run in row)


def usual_height(runs: Iterable[Run]) -> float:
    """The median over characters."""
    characters: dict[float, int] = {}
    for run in runs:
        characters[run.height] = characters.get(run.height, 0) + len(run.text)
    remaining = sum(characters.values()) / 2
    for height in sorted(characters):
        if (remaining := remaining - characters[height]) <= 0:
            return round(height, 1)
    return 0
