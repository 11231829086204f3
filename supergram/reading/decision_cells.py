"""What a row of a term list says beside its term."""

import re
from datetime import UTC, datetime

from supergram.model.decision import ACCEPTED, DEPRECATED, REJECTED, UNDECIDED, Decision, pairs_in
from supergram.model.errors import UnreadableError

_DECISIONS = {word: word for word in (ACCEPTED, REJECTED, DEPRECATED, UNDECIDED)} | {"approved": ACCEPTED}
# As TBX and term bases spell it.
_DEPRECATED = re.compile("deprecated|superseded|not ?recommended|forbidden|obsolete", re.IGNORECASE)
_STATUS_HEADS = ("status", "usage status", "administrative status", "t_evaluation")
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
_FORMULA_GUARD = re.compile("^'(?='*[=+@-])")


def decision_in(cells: dict[str, str], number: int) -> Decision:
    """`cells` are by heading. The term and its language are left to fill in."""
    if "decision" not in cells:
        is_out = any(is_deprecated(cells.get(name, "")) for name in _STATUS_HEADS)
        definition = _FORMULA_GUARD.sub("", cells.get("definition", ""))
        return Decision(
            "", None, DEPRECATED if is_out else None, unguarded(cells.get("use_instead", "")), "", definition
        )
    if (word := cells["decision"]).lower() not in _DECISIONS:
        raise UnreadableError(
            f"row {number} has the decision `{word}`. Write accepted or rejected or deprecated, or none."
        )
    use_instead, headword, reviewer = (
        unguarded(cells.get(n, "")) for n in ("use_instead", "headword", "reviewer")
    )
    definition, note = (_FORMULA_GUARD.sub("", cells.get(name, "")) for name in ("definition", "note"))
    time = _time(cells["time"], number) if cells.get("time") else None
    said = Decision(
        "", None, _DECISIONS[word.lower()], use_instead, headword, definition, note, reviewer, time
    )
    return said._replace(
        equivalents=_pairs(cells.get("equivalents", ""), number),
        not_equivalents=_pairs(cells.get("not_equivalents", ""), number),
    )


def _pairs(cell: str, number: int) -> str:
    if not all(re.fullmatch("[a-z]{2,3}", code) and term for code, term in pairs_in(cell)):
        raise UnreadableError(
            f"row {number} has the equivalents `{cell}`. Write them as `fr: silo | de: Speicher`."
        )
    return cell


def is_deprecated(status: str) -> bool:
    return bool(_DEPRECATED.match(status.strip()))


def unguarded(cell: str) -> str:
    """On one line."""
    return _FORMULA_GUARD.sub("", " ".join(cell.split()))


def _time(cell: str, number: int) -> datetime:
    try:
        time = datetime.fromisoformat(cell)
    except ValueError:
        raise UnreadableError(
            f"row {number} has the time `{cell}`. Write it as 2027-01-31T09:30:00Z, or leave it empty."
        ) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
