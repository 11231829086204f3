"""What changed between two results: the rows that an update adds to `changes`."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Counts, Mask
from supergram.corpus.counting_once import REMNANT
from supergram.corpus.tokenizing import FOREIGN
from supergram.model.folder_names import TEXT_TABLES
from supergram.model.rejection import Rejection
from supergram.model.schemas import SCHEMAS
from supergram.reading.sources import file_of
from supergram.store.moves import Moves
from supergram.store.ordering import every_form
from supergram.store.tables import Tables

Row = dict[str, Any]

_SIGNIFICANT = 3.29  # A two-sided p of 0.001, since thousands of terms are tested at once.
_MOST_CAUSES = 100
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
            columns = [column for column in SCHEMAS[name].names if column != "text"]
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

    def changes(self, run: int, time: datetime) -> pa.Table:
        assert self.old
        wanted = ["term", "variants", "language", "document", "frequency", "accepted"]
        old, new = self.old.columns("terms", wanted), self.new.columns("terms", wanted)
        old_forms, new_forms = _Forms.of(old), _Forms.of(new)
        earlier, later = new_forms.among(old_forms), old_forms.among(new_forms)
        before, was_accepted = _at(old, earlier)
        after, is_accepted = _at(new, later)
        frequency, accepted = new["frequency"].to_numpy(), new["accepted"].to_numpy()
        # A term that only drifts across the cut-off, with its frequency as it was, is not news.
        is_new = accepted & ~was_accepted & (before != frequency)
        is_gone = old["accepted"].to_numpy() & ~is_accepted & (after != old["frequency"].to_numpy())
        is_stronger, is_weaker = self._significant(new, before) & accepted & was_accepted
        rows = [
            *_rows("new", new, is_new, before, frequency),
            *_rows("rising", new, is_stronger, before, frequency),
            *_rows("falling", new, is_weaker, before, frequency),
            *_rows("gone", old, is_gone, old["frequency"].to_numpy(), after),
        ]
        self._add_causes(rows)
        rows += self._redefined(new, new_forms, before)
        return pa.Table.from_pylist([row | {"run": run, "time": time} for row in rows], SCHEMAS["changes"])

    def _significant(self, terms: pa.Table, before: Counts) -> Mask:
        """Whether each frequency rose, and whether it fell, further than the change in size explains."""
        assert self.old
        words = max(self.old.run["totals"]["words"], 1)
        turnover = sum(pc.sum(side["words"], min_count=0).as_py() for side in (self.added, self.removed))
        growth = self._growth(terms["language"])
        change = terms["frequency"].to_numpy() - before
        # Poisson: the chance in the text that came and went, and in the rate that it is held against.
        variance = (
            np.maximum(np.abs(change), before * np.maximum(turnover / words, np.abs(growth)))
            + before * growth**2
        )
        z = (change - before * growth) / np.sqrt(np.maximum(variance, 1))
        return np.array([(z > _SIGNIFICANT) & (change > 0), (z < -_SIGNIFICANT) & (change < 0)])

    def _growth(self, languages: pa.ChunkedArray) -> np.ndarray:
        """By what share the text in each row's language grew."""
        assert self.old
        words: list[dict[str, int]] = [defaultdict(int), defaultdict(int)]
        for sizes, result in zip(words, (self.old, self.new), strict=True):
            for row in result.lists.to_pylist():
                sizes[row["language"]] += row["words"]
        codes = list(words[1])
        growth = np.array(
            [words[1][code] / words[0][code] - 1 if words[0][code] else 0 for code in codes], float
        )
        return growth[pc.index_in(languages, pa.array(codes, pa.string())).to_numpy()]

    def _add_causes(self, rows: list[Row]) -> None:
        """The changed documents that hold the term: those that came if it grew, or else those that went."""
        assert self.old
        for result, changed, grew in ((self.new, self.added, True), (self.old, self.removed, False)):
            own = [row for row in rows if (row["change"] in ("new", "rising")) == grew]
            terms = pa.array({row["term"] for row in own}, pa.string())
            holders = defaultdict(set)
            for chunk in result.chunks_of("occurrences", changed["document"].unique()) if own else ():
                found = chunk.filter(pc.is_in(chunk["term"], terms))
                pairs = np.stack(
                    [found[name].combine_chunks().indices.to_numpy() for name in ("term", "document")]
                )
                found = found.take(np.unique(pairs, axis=1, return_index=True)[1]).select(
                    ["language", "term", "document"]
                )
                for language, term, document in zip(
                    *(column.to_pylist() for column in found.columns), strict=True
                ):
                    holders[language, term].add(document)
            for row in own:
                causes = holders[row["language"], row["term"]]
                row["documents"] = sorted(causes & {row["document"]} if row["document"] else causes)[
                    :_MOST_CAUSES
                ]

    def _redefined(self, terms: pa.Table, forms: "_Forms", before: Counts) -> list[Row]:
        """Terms that had a definition, and to which a changed document gives one in other words."""
        assert self.old
        fresh = [
            row
            for chunk in self.new.chunks_of("definitions", self.added["document"].unique())
            for row in chunk.to_pylist()
        ]
        if not fresh:
            return []
        names = pa.array({row["term"].lower() for row in fresh})
        known, causes = defaultdict(set), defaultdict(set)
        for row in self.old.select(
            "definitions", lambda chunk: chunk.filter(pc.is_in(pc.utf8_lower(chunk["term"]), names))
        ).to_pylist():
            known[row["language"], row["term"].lower()].add(_wording(row["definition"]))
        for row in fresh:
            if (key := (row["language"], row["term"].lower())) in known and _wording(
                row["definition"]
            ) not in known[key]:
                causes[key].add(row["document"])
        if not causes:
            return []
        by_document = self.new.run["settings"]["scope"] == "document"
        rows = [
            {"term": term, "variants": [], "language": code, "document": min(found) if by_document else None}
            | {"change": "redefined", "documents": sorted(found)[:_MOST_CAUSES], "before": 0, "after": 0}
            for (code, term), found in causes.items()
        ]
        for row, at in zip(
            rows, _Forms.of(pa.Table.from_pylist(rows, terms.schema)).among(forms), strict=True
        ):
            if at >= 0:
                row |= {
                    "term": terms["term"][at].as_py(),
                    "before": before[at],
                    "after": terms["frequency"][at].as_py(),
                }
        return rows


def _without(table: pa.Table, other: pa.Table) -> pa.Table:
    def keys(rows: pa.Table) -> pa.Array:
        return pc.binary_join_element_wise(rows["source"].fill_null(""), rows["id"], rows["hash"], "\0")

    return table.filter(pc.invert(pc.is_in(keys(table), keys(other).combine_chunks())))


class _Forms(NamedTuple):
    """Every form of some terms, with its list, and the row of each. A term's best form may change."""

    keys: pa.Array
    rows: Counts
    terms: int

    @classmethod
    def of(cls, terms: pa.Table) -> "_Forms":
        forms, rows = every_form(terms)
        lists = (terms[name].fill_null("").take(rows).combine_chunks() for name in ("language", "document"))
        return cls(pc.binary_join_element_wise(*lists, pc.utf8_lower(forms), "\0"), rows, len(terms))

    def among(self, others: "_Forms") -> Counts:
        """For each term, the row of the others that shares a form with it, or -1."""
        found = np.append(others.rows, -1)[pc.index_in(self.keys, others.keys).fill_null(-1).to_numpy()]
        counterparts = np.full(self.terms, -1)
        np.maximum.at(counterparts, self.rows, found)
        return counterparts


def _at(terms: pa.Table, rows: Counts) -> tuple[Counts, Mask]:
    return np.append(terms["frequency"].to_numpy(), 0)[rows], np.append(terms["accepted"].to_numpy(), False)[
        rows
    ]


def _rows(change: str, terms: pa.Table, chosen: Mask, before: Counts, after: Counts) -> list[Row]:
    rows = terms.filter(chosen).select(["term", "language", "document"]).to_pylist()
    counts = zip(before[chosen].tolist(), after[chosen].tolist(), strict=True)
    return [
        row | {"change": change, "before": was, "after": now}
        for row, (was, now) in zip(rows, counts, strict=True)
    ]


def _wording(definition: str) -> str:
    """Without what a new layout or a new place in a list would change."""
    return "".join(filter(str.isalnum, definition.lower()))
