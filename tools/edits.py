"""The edits that the word lists hold."""


def edit_from(word: str, other: str) -> str:
    """The letters to drop from the end of `word`, and those to add: "3y" from "bodies" to "body"."""
    pairs = enumerate(zip(word, other, strict=False))
    shared = next((at for at, (one, two) in pairs if one != two), min(len(word), len(other)))
    return f"{len(word) - shared}{other[shared:]}"
