"""From any number of a reviewer's rows to one decision for each term."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence

from supergram.language.tokens.normal_forms import comparable
from supergram.methods import method_class
from supergram.methods.term_columns import keys_of
from supergram.model.arguments import items_of, path_of
from supergram.model.decision import Decision
from supergram.model.errors import UsageError
from supergram.model.user_terms import ANY_LANGUAGE
from supergram.reading.term_lists import read_list_rows

Path = str | os.PathLike[str]
Row = tuple[str, Decision]  # After the path of its file.


def read_decisions(paths: Path | Iterable[Path], method_name: str) -> list[Decision]:
    return merged(decision_rows(paths), method_name)


def decision_rows(paths: Path | Iterable[Path]) -> list[Row]:
    listed = (
        [paths] if isinstance(paths, str | os.PathLike) else items_of(paths, "decisions", "one or more paths")
    )
    rows = []
    for path in map(path_of, listed):
        own = [(path, row) for row in read_list_rows(path)]
        if any(row.decision is None for _, row in own):
            raise UsageError(f"{path}: it has no `decision` column. Download the decisions from the report.")
        rows += own
    return rows


def merged(rows: Sequence[Row], method_name: str) -> list[Decision]:
    """Each with its `key`. Of a term's rows the latest wins, and where none is later they must agree."""
    by_term: dict[tuple[str | None, str], list[Row]] = defaultdict(list)
    for (path, row), key in zip(rows, keys_of_terms([row for _, row in rows]), strict=True):
        by_term[row.language, key].append((path, row._replace(key=key)))
    decisions: list[Decision] = []
    for own in by_term.values():
        # Such a method lists a plural apart, and a reviewer may well have rejected it for that.
        is_by_spelling = not method_class(method_name).joins_forms() and not all(row.time for _, row in own)
        by_spelling = defaultdict(list)
        for path, row in own:
            by_spelling[is_by_spelling and comparable(row.term)].append((path, row))
        decisions += map(_latest, by_spelling.values())
    return decisions


def keys_of_terms(rows: Sequence[Decision]) -> list[str]:
    keys = {
        code: iter(keys_of([row.term for row in rows if row.language == code], code or ANY_LANGUAGE))
        for code in {row.language for row in rows}
    }
    return [next(keys[row.language]) for row in rows]


def _latest(rows: list[Row]) -> Decision:
    timed = sorted((row.time, at) for at, (_, row) in enumerate(rows) if row.time)
    untimed = [(path, row) for path, row in rows if not row.time and row.decision]
    path, latest = rows[timed[-1][1]] if timed else (untimed or rows)[-1]
    for other_path, other in [*untimed, *(one for one in rows if one[1].time and one[1].time == latest.time)]:
        if other.decision != latest.decision:
            raise UsageError(
                f"Conflict: “{other.term}” is {other.decision} in {other_path}, and “{latest.term}” is "
                f"{latest.decision or 'undecided'} in {path}. No time says which is later. "
                "Remove one row, or load the files into the review page and settle it there."
            )
    return latest
