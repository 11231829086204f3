"""What changed between two results: the rows that an update adds to `changes`."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Counts, Keys, Mask
from supergram.language.tokens.normal_forms import wording
from supergram.model.schemas import SCHEMAS
from supergram.store.difference import Difference
from supergram.store.ordering import every_form
from supergram.store.tables import Tables

Row = dict[str, Any]

_SIGNIFICANT = 3.29  # A two-sided p of 0.001, since thousands of terms are tested at once.
_MOST_CAUSES = 100


def changes_table(difference: Difference, run: int, time: datetime) -> pa.Table:
    assert difference.old
    return _Comparison(difference.old, difference.new, difference.added, difference.removed).changes(
        run, time
    )


@dataclass(frozen=True)
class _Comparison:
    old: Tables
    new: Tables
    added: pa.Table
    removed: pa.Table

    def changes(self, run: int, time: datetime) -> pa.Table:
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
            known[row["language"], row["term"].lower()].add(wording(row["definition"]))
        for row in fresh:
            if (key := (row["language"], row["term"].lower())) in known and wording(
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


class _Forms(NamedTuple):
    """Every form of some terms, with its list, and the row of each. A term's best form may change."""

    keys: Keys
    rows: Counts
    terms: int

    @classmethod
    def of(cls, terms: pa.Table) -> "_Forms":
        forms, rows = every_form(terms)
        lists = (terms[name].fill_null("").take(rows).combine_chunks() for name in ("language", "document"))
        return cls(
            hash_strings(pc.binary_join_element_wise(*lists, pc.utf8_lower(forms), "\0")), rows, len(terms)
        )

    def among(self, others: "_Forms") -> Counts:
        """For each term, the row of the others that shares a form with it, or -1."""
        index = KeyIndex(others.keys)
        found = np.append(others.rows[index.firsts], -1)[index.find(self.keys)]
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
