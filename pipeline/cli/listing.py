"""The top terms of a result, as text."""

from itertools import groupby, islice

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.cli.terminal import columns, counted, printable
from supergram.termbase.result import Result

_CHANGE_COLUMNS = ("change", "term", "before", "after")
_COLUMNS = ("rank", "term", "kind", "frequency", "documents", "score")


def term_listing(result: Result, top: int, most_lists: int | None = None, **equal_to: str | None) -> str:
    """The best of each list, under a heading where there are several lists."""
    best = result.select(
        "terms", lambda chunk: rows_where(chunk.filter(pc.less_equal(chunk["rank"], top)), **equal_to)
    )
    if result.run["settings"]["scope"] == "corpus":
        best = result.main_language_first(best)
    rows = (row for batch in best.to_batches(1000) for row in batch.to_pylist())
    lists = groupby(rows, key=lambda row: (row["document"], row["language"]))
    blocks = []
    for (document, language), terms in islice(lists, most_lists):
        listing = columns(_COLUMNS, [[term[column] for column in _COLUMNS] for term in terms])
        heading = f"{printable(document)} ({language})" if document else language
        blocks.append(f"{heading}\n{listing}" if result.run["totals"]["lists"] > 1 else listing)
    return "\n\n".join(blocks)


def change_listing(result: Result, top: int, since: str | None, **equal_to: str | None) -> str:
    """For each run, the largest changes of each kind."""
    changes = rows_where(result.changes_since(since) if since else result.changes, **equal_to)
    changes = changes.append_column("size", pc.abs(pc.subtract(changes["after"], changes["before"])))
    order = [("run", "descending"), ("change", "descending"), ("size", "descending"), ("term", "ascending")]
    blocks = []
    for time, own in groupby(changes.sort_by(order).to_pylist(), key=lambda row: row["time"]):
        kinds = [list(rows) for _, rows in groupby(own, key=lambda row: row["change"])]
        rows = [
            [*(row[name] for name in _CHANGE_COLUMNS), _some(row["documents"])]
            for kind in kinds
            for row in kind[:top]
        ]
        more = sum(map(len, kinds)) - len(rows)
        listing = columns((*_CHANGE_COLUMNS, "documents"), rows) + f"\nAnd {more:,} more. See --top." * bool(
            more
        )
        blocks.append(f"{time:%Y-%m-%d %H:%M:%S} UTC\n{listing}")
    return "\n\n".join(blocks) or "No changes."


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + ", …" * (len(names) > 3)


def rows_where(table: pa.Table, **equal_to: str | None) -> pa.Table:
    for column, value in equal_to.items():
        if value is not None:
            table = table.filter(pc.equal(table[column], value))
    return table


def why_no_terms(result: Result) -> str:
    threshold, words = result.run["threshold"], counted(result.run["totals"]["words"], "word")
    if threshold == 1:
        return f"No terms: there is no candidate in the {words}, even at a threshold of 1. Give more text."
    return (
        f"No terms: no candidate in the {words} reaches the threshold of {threshold} occurrences. "
        "Give more text, or lower --min-frequency."
    )
