"""A card is what the catalog knows of a document: everything but its text."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int64(), pa.bool_()
CARD = pa.schema(
    {"batch": _NUMBER, "row": _NUMBER, "owner": _NUMBER, "offset": _NUMBER, "characters": _NUMBER}
    # Of two documents with one source and id, the one of the later `arrival` replaces the other.
    | {"id": _TEXT, "source": _TEXT, "hash": _TEXT, "arrival": _NUMBER, "is_pruned": _FLAG}
    | {"act": _TEXT, "version": _TEXT, "language": _TEXT, "sketch": pa.binary()}
    | {"may_be_another_act": _FLAG, "was_forced_out": _FLAG}
    # The verdict. One with a `reason` is set aside, and one with a `rejection` is not stored at all.
    | {"document": _TEXT, "reason": _TEXT, "rejection": _TEXT}
)

Card = list[dict[str, Any]]  # The rows of one document, by offset.


def mark(card: Card, **values: Any) -> None:
    for row in card:
        row.update(values)


def grouped(cards: Iterable[Card], column: str) -> list[list[Card]]:
    """In order of that column."""
    groups: dict[Any, list[Card]] = defaultdict(list)
    for card in cards:
        groups[card[0][column]].append(card)
    return [groups[value] for value in sorted(groups, key=lambda value: (value is not None, value))]


def characters_in(cards: list[Card]) -> int:
    return sum(card[0]["characters"] for card in cards)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
