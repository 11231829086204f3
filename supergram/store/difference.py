"""How the documents of two results differ."""

from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from supergram.corpus.counting_once import REMNANT
from supergram.corpus.tokenizing import FOREIGN
from supergram.model.folder_names import TEXT_TABLES
from supergram.model.rejection import Rejection
from supergram.model.schemas import SCHEMAS
from supergram.reading.sources import file_of
from supergram.store.moves import Moves
from supergram.store.tables import Tables

_IDENTITY = ["document", "source", "id", "hash", "offset", "words"]


@dataclass(frozen=True)
class Difference:
    old: Tables | None
    new: Tables
    moves: Moves = field(default_factory=Moves)

    @cached_property
    def added(self) -> pa.Table:
        """The rows of `documents`, without text, that count now and did not. An amended one is in both."""
        return _without(*self._documents[::-1])

    @cached_property
    def removed(self) -> pa.Table:
        return _without(*self._documents)

    @cached_property
    def set_aside(self) -> pa.Table:
        """The rows of that table, without text, that were not in it."""
        before, after = self._sides("set_aside", [*_IDENTITY, "reason"])
        return _without(after, before)

    @cached_property
    def rejected(self) -> list[Rejection]:
        """The rejections that are new."""
        rows = self.old.rejected.to_pylist() if self.old else ()
        standing = {(self.moves.apply(row["source"], "")[0], row["reason"]) for row in rows}
        return [Rejection(**row) for row in self.new.rejected.to_pylist() if (*row.values(),) not in standing]

    @cached_property
    def is_any(self) -> bool:
        """A file may be touched, or saved again, and hold the same."""
        assert self.old

        def described(result: Tables, name: str) -> pa.Table:
            columns = [column for column in SCHEMAS[name].names if column not in ("text", "structure")]
            return result.columns(name, columns).sort_by([("document", "ascending"), ("offset", "ascending")])

        return not self.old.rejected.equals(self.new.rejected) or not all(
            described(self.old, name).equals(described(self.new, name)) for name in TEXT_TABLES
        )

    def refusals(self, files: set[str]) -> list[Rejection]:
        """Why these new or changed files gave nothing. Empty if one did, or if they hold what they held."""
        stored = pa.concat_tables(self._sides(table, _IDENTITY)[0] for table in TEXT_TABLES)
        aside = _without(self.set_aside, stored).to_pylist()
        remnants = [
            Rejection(row["source"], row["reason"]) for row in aside if row["reason"].startswith(REMNANT)
        ]
        if len(self.added) or len(remnants) + sum(row["reason"] == FOREIGN for row in aside) < len(aside):
            return []
        rejected = [
            Rejection(**row) for row in self.new.rejected.to_pylist() if file_of(row["source"], files)
        ]
        are_all_rejected = {file_of(one.source, files) for one in rejected} == files
        return remnants + (rejected if are_all_rejected or set(rejected) & set(self.rejected) else [])

    @cached_property
    def _documents(self) -> tuple[pa.Table, pa.Table]:
        return self._sides("documents", _IDENTITY)

    def _sides(self, table: str, columns: list[str]) -> tuple[pa.Table, pa.Table]:
        after = self.new.columns(table, columns)
        return self.moves.relabel(self.old.columns(table, columns)) if self.old else after[:0], after


def _without(table: pa.Table, other: pa.Table) -> pa.Table:
    def keys(rows: pa.Table) -> pa.Array:
        return pc.binary_join_element_wise(rows["source"].fill_null(""), rows["id"], rows["hash"], "\0")

    return table.filter(pc.invert(pc.is_in(keys(table), keys(other).combine_chunks())))
