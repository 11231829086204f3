"""Which stored documents a new one replaces, and the names of those that stay."""

from collections import Counter

from supergram.corpus.cards import Card, characters_in, digest, grouped, mark
from supergram.corpus.likeness import is_remnant
from supergram.reading.document import is_named_by_place


def replace_rows(cards: list[Card]) -> list[Card]:
    """Of equal texts. A record without an id is known by its content, wherever in its file it is now."""
    rows = [card for card in cards if _has_no_id(card) and not card[0]["owner"]]
    others = [card for card in cards if not _has_no_id(card) or card[0]["owner"]]
    return others + [card for own in grouped(rows, "source") for card in grouped(own, "arrival")[-1]]


def replace_and_name(cards: list[Card], *, force: bool) -> list[Card]:
    """Of documents with one id."""
    for card in cards:
        _speak_for_the_whole(card)
    standing = []
    for own in grouped(cards, "source"):
        for same in grouped(own, "hash") if _has_no_id(own[0]) else [own]:
            standing += _replace(same, force)
    _name([card for card in standing if not (card[0]["rejection"] or card[0]["is_pruned"])])
    return standing


def _speak_for_the_whole(card: Card) -> None:
    if len(card) > 1:
        mark(
            card,
            characters=sum(row["characters"] for row in card),
            hash=digest("".join(row["hash"] for row in card)),
            **{name: card[0][name] for name in ("act", "version", "language")},
        )


def _replace(cards: list[Card], force: bool) -> list[Card]:
    """The latest arrival that is no mere remnant of the one before it, and those that were refused."""
    standing, *later = grouped(cards, "arrival")
    refused: list[Card] = []
    for arrival in later:
        new, old = characters_in(arrival), characters_in(standing)
        if force or not is_remnant(new, old):
            standing, refused = arrival, []
            continue
        refused += arrival
        for card in standing:
            mark(card, is_pruned=False)
        for card in arrival:
            rejection = (
                f"{card[0]['id']} now has {new:,} characters, under a fifth of the {old:,} that are stored. "
                "The stored text stays. If the new one is right, pass --force."
            )
            mark(card, rejection=rejection, act=None, hash=None)
    return standing + refused


def _name(cards: list[Card]) -> None:
    """A name that clashes gets a hash of its source, and then a number, or a hash of a row's text."""
    sources = grouped(cards, "source")
    for own in sources:
        tag = f"~{digest(own[0][0]['source'] or '')[:6]}" * (len(sources) > 1)
        seen = Counter[str]()
        for card in sorted(own, key=lambda card: card[0]["hash"]):
            text = f"~{card[0]['hash'][:8]}" * _has_no_id(card)
            seen[text] += 1
            number = f"~{seen[text]}" * (not text or seen[text] > 1)
            mark(card, document=card[0]["id"] + tag + (text + number) * (len(own) > 1))


def _has_no_id(card: Card) -> bool:
    return is_named_by_place(card[0]["source"], card[0]["id"])
