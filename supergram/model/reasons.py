"""The reasons that make up a blend score, as `terms.reasons` holds them and as people are told them."""

from collections.abc import Mapping

# What each says when it raises a term, and when it lowers one.
REASONS = {
    "length": ("it is a short term", "most candidates of its length are not terms"),
    "contexts": ("it stands in many different contexts", "it stands in few different contexts"),
    "keyness": (
        "its words are far commoner here than in general language",
        "its words are no commoner here than in general language",
    ),
    "noun": ("it is built on a noun, and used as one", "its words are used like verbs or adverbs"),
    "complete": ("it often stands complete", "it is mostly a piece of a longer phrase"),
    "links": ("it is linked as terms often are", "it has stop words inside, or joins two terms"),
    "repeat": ("", "a commoner term has the same words"),
    "vague": ("", "it has a vague word in it"),
    "name": ("", "it looks like a name"),
    "citation": ("", "its words are used to cite or to count"),
    "abbreviated": ("the text abbreviates it, or it is an abbreviation", ""),
    "defined": ("the text defines it", ""),
    "known_company": ("it shares sentences with your known terms", ""),
    "fixed": ("it recurs whole, as a fixed phrase", "its parts are mostly used apart"),
    "kin": ("its words also make other strong terms", "its words make few other strong terms"),
    "meaning": (
        "its meaning is close to that of the best terms",
        "its meaning is far from that of the best terms",
    ),
}
_NOTICEABLE = 0.1


def explain(reasons: Mapping[str, float | None] | None) -> list[tuple[float, str]]:
    """Each reason that matters, with what it adds to the log-odds, from the most raising down."""
    found = [
        (value, REASONS[name][value < 0])
        for name, value in (reasons or {}).items()
        if value and abs(value) >= _NOTICEABLE  # An older result has nulls for newer reasons.
    ]
    return sorted(found, reverse=True)
