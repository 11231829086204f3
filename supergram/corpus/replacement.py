"""Which stored documents a new one replaces, and the names of those that stay."""

from collections import Counter

from supergram.corpus.cards import Entry, characters_in, digest, grouped, mark
from supergram.corpus.likeness import is_remnant
from supergram.reading.document import is_named_by_place


def replace_rows(entries: list[Entry]) -> list[Entry]:
    """Of equal texts. A record without an id is known by its content, wherever in its file it is now."""
    rows = [entry for entry in entries if _has_no_id(entry) and not entry[0]["owner"]]
    others = [entry for entry in entries if not _has_no_id(entry) or entry[0]["owner"]]
    return others + [entry for own in grouped(rows, "source") for entry in grouped(own, "arrival")[-1]]


def replace_and_name(entries: list[Entry], *, force: bool) -> list[Entry]:
    """Of documents with one id."""
    for entry in entries:
        _speak_for_the_whole(entry)
    standing = []
    for own in grouped(entries, "source"):
        for same in grouped(own, "hash") if _has_no_id(own[0]) else [own]:
            standing += _replace(same, force)
    _name([entry for entry in standing if not (entry[0]["rejection"] or entry[0]["is_pruned"])])
    return standing


def _speak_for_the_whole(entry: Entry) -> None:
    if len(entry) > 1:
        mark(
            entry,
            characters=sum(row["characters"] for row in entry),
            hash=digest("".join(row["hash"] for row in entry)),
            **{name: entry[0][name] for name in ("act", "version", "language")},
        )


def _replace(entries: list[Entry], force: bool) -> list[Entry]:
    """The latest arrival that is no mere remnant of the one before it, and those that were refused."""
    standing, *later = grouped(entries, "arrival")
    refused: list[Entry] = []
    for arrival in later:
        new, old = characters_in(arrival), characters_in(standing)
        if force or not is_remnant(new, old):
            standing, refused = arrival, []
            continue
        refused += arrival
        for entry in standing:
            mark(entry, is_pruned=False)
        for entry in arrival:
            rejection = (
                f"{entry[0]['id']} now has {new:,} characters, under a fifth of the {old:,} that are stored. "
                "The stored text stays. If the new one is right, pass --force."
            )
            mark(entry, rejection=rejection, act=None, hash=None)
    return standing + refused


def _name(entries: list[Entry]) -> None:
    """A name that clashes gets a hash of its source, and then a number, or a hash of a row's text."""
    sources = grouped(entries, "source")
    for own in sources:
        tag = f"~{digest(own[0][0]['source'] or '')[:6]}" * (len(sources) > 1)
        seen = Counter[str]()
        for entry in sorted(own, key=lambda entry: entry[0]["hash"]):
            text = f"~{entry[0]['hash'][:8]}" * _has_no_id(entry)
            seen[text] += 1
            number = f"~{seen[text]}" * (not text or seen[text] > 1)
            mark(entry, document=entry[0]["id"] + tag + (text + number) * (len(own) > 1))


def _has_no_id(entry: Entry) -> bool:
    return is_named_by_place(entry[0]["source"], entry[0]["id"])
