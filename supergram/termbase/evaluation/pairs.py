"""Scores the table `equivalents` against a term base in several languages."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from supergram.methods.decisions import keys_of_terms
from supergram.methods.term_columns import keys_of
from supergram.model.decision import Decision


class PairScores(NamedTuple):
    """Shares of the `terms` that the gold list pairs. `precision` is that of the accepted pairs."""

    language: str
    other_language: str
    terms: int
    first: float
    among_five: float
    precision: float


def evaluate_pairs(equivalents: pa.Table, gold: Sequence[Decision]) -> list[PairScores]:
    """Terms are compared by their keys. One without an equivalent counts as wrong."""
    gold = [one for one in gold if one.concept and one.language and not one.decision]
    concepts: dict[int, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
    for one, key in zip(gold, keys_of_terms(gold), strict=True):
        concepts[one.concept][one.language].add(key)
    by_languages = defaultdict(list)
    for row in equivalents.to_pylist() if concepts else ():
        by_languages[row["language"], row["other_language"]].append(row)
    scores = []
    for (language, other), rows in sorted(by_languages.items()):
        right: dict[str, set[str]] = defaultdict(set)
        for concept in concepts.values():
            for key in concept[language] if concept[other] else ():
                right[key] |= concept[other]
        keys = (
            keys_of([row["term"] for row in rows], language),
            keys_of([row["equivalent"] for row in rows], other),
        )
        judged = [
            (key, row, found in right[key])
            for row, key, found in zip(rows, *keys, strict=True)
            if key in right
        ]
        accepted = [is_right for _, row, is_right in judged if row["accepted"]]
        if right:
            first = len({key for key, row, is_right in judged if is_right and row["rank"] == 1}) / len(right)
            any_rank = len({key for key, _, is_right in judged if is_right}) / len(right)
            scores.append(
                PairScores(
                    language, other, len(right), first, any_rank, sum(accepted) / max(len(accepted), 1)
                )
            )
    return scores
