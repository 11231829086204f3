"""An act counts once: sets aside its copies and its older versions."""

from collections import Counter

import numpy as np

from supergram.corpus.cards import Card, characters_in, grouped, mark
from supergram.corpus.likeness import Sketch, is_remnant, joined, share_within

BY_FORCE = ", by --force"
REMNANT = "under a fifth as long as the earlier version"

_COPY_SHARE = 0.8  # Formats of one act differ in their notes, labels and headers.
_ALIKE_LENGTH = 0.8
_RELATED_SHARE = 0.2
_TELLING_RUNS = 20  # Fewer could be a stock phrase.


def keep_newest(cards: list[Card], *, force: bool) -> list[Card]:
    """Of documents with one act and language."""
    versions = grouped(cards, "version")
    for version in versions:
        _set_copies_aside(version)
    if len(versions) == 1:
        return cards
    later = joined([_sketch(card) for version in versions[1:] for card in version])
    versions[0] = [card for card in versions[0] if not _is_another_act(card, later)]
    versions = list(filter(None, versions))
    newest, forced_out = 0, set()
    for at in range(1, len(versions)):
        if is_remnant(_size(versions[at]), _size(versions[newest])):
            if not (force or any(card[0]["was_forced_out"] for card in versions[newest])):
                continue
            forced_out.add(newest)
        newest = at
    name = _longest_first(versions[newest])[0][0]["document"]
    for at, version in enumerate(versions):
        older = f"an older version of {name}" + BY_FORCE * (at in forced_out)
        for card in version if at != newest else ():
            mark(card, reason=older if at < newest else f"{REMNANT} {name}. If it is right, pass --force.")
    return cards


def keep_one_copy(cards: list[Card]) -> list[Card]:
    """Of equal texts."""
    counting = sorted(_counting(cards), key=lambda card: card[0]["document"])
    for card in counting[1:]:
        mark(card, reason=f"the same text as {counting[0][0]['document']}")
    return cards


def _set_copies_aside(version: list[Card]) -> None:
    """A text counts unless a longer one holds most of it. So annexes and chunks of an act all count."""
    kept: list[tuple[Card, Sketch]] = []
    holders: dict[int, int] = {}  # Of each run, the first of `kept` that has it.
    for card in _longest_first(version) if len(version) > 1 else ():
        sketch = _sketch(card)
        runs = sketch[:-1].tolist()
        likeliest = Counter(holders[run] for run in runs if run in holders).most_common(3)
        reasons = (_as_copy(card, sketch, *kept[at]) for at, _ in likeliest)
        if reason := next(filter(None, reasons), None):
            mark(card, reason=reason)
            continue
        for run in runs:
            holders.setdefault(run, len(kept))
        kept.append((card, sketch))


def _as_copy(card: Card, sketch: Sketch, longer: Card, its_sketch: Sketch) -> str | None:
    is_alike = card[0]["characters"] >= _ALIKE_LENGTH * longer[0]["characters"]
    # One file holds an act's chunks, and two of those may well be worded alike.
    if card[0]["source"] and card[0]["source"] == longer[0]["source"]:
        return None
    if (share_within(sketch, its_sketch, 1 if is_alike else _TELLING_RUNS) or 0) < _COPY_SHARE:
        return None
    return f"{'another copy' if is_alike else 'a part'} of {longer[0]['document']}"


def _is_another_act(adopted: Card, later: Sketch) -> bool:
    """A consolidated text's number does not say which sector its act is in."""
    if not adopted[0]["may_be_another_act"]:
        return False
    sketch = _sketch(adopted)
    shares = [share_within(*pair, _TELLING_RUNS) for pair in ((sketch, later), (later, sketch))]
    return all(share is not None and share < _RELATED_SHARE for share in shares)


def _sketch(card: Card) -> Sketch:
    return joined([np.frombuffer(row["sketch"], np.uint32) for row in card if row["sketch"]])


def _counting(cards: list[Card]) -> list[Card]:
    return [card for card in cards if not card[0]["reason"]]


def _size(version: list[Card]) -> int:
    return characters_in(_counting(version))


def _longest_first(cards: list[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (-card[0]["characters"], card[0]["document"]))
