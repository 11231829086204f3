"""The figures of the protocol in docs/evaluation.md."""

import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.types import Counts, Mask, Scores
from supergram.model.errors import UsageError
from supergram.store.ordering import every_form


@dataclass(frozen=True)
class Band:
    first: int
    last: int
    precision: float


@dataclass(frozen=True)
class Length:
    """The accepted strings and the gold terms of one length."""

    words: int
    accepted: int
    gold: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Threshold:
    """What accepting every string with at least this score would give."""

    score: float
    accepted: int
    precision: float
    recall: float
    f1: float


class Figures(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, found: int, chosen: float, gold: int) -> "Figures":
        """Where `found` of those that were chosen are gold terms. A share of nothing is 0."""
        return cls(found / max(chosen, 1), found / max(gold, 1), 2 * found / max(chosen + gold, 1))


class Curves(NamedTuple):
    """Each figure with the list cut after 1, 2, 3... strings."""

    precision: Scores
    recall: Scores
    f1: Scores


@dataclass(frozen=True)
class Evaluation:
    precision_at_100: float
    precision_at_500: float
    average_precision: float
    f1_at_gold: float
    precision: float
    recall: float
    f1: float
    gold: int
    listed: int
    accepted: int
    found: int
    best_threshold: Threshold | None
    lengths: list[Length]
    bands: list[Band]
    curves: Curves = field(repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """All but the curves, ready for JSON."""
        return {name: value for name, value in asdict(self).items() if name != "curves"}


def evaluate(terms: pa.Table, gold: Iterable[str], band: int = 40) -> Evaluation:
    """Score a `terms` table, taking its rows by `rank`, against the strings that should be in it."""
    if band < 1:
        raise UsageError(f"band is {band}. Give 1 or more.")
    if not (wanted := set(map(_comparable, gold)) - {""}):
        raise UsageError("The gold list is empty. Give at least one term.")
    strings, scores, accepted = _ranked_strings(terms)
    hits = np.array([string in wanted for string in strings], dtype=bool)
    size, cuts, found = len(wanted), np.arange(1, len(hits) + 1), np.cumsum(hits)
    curves = Curves(found / cuts, found / size, 2 * found / (cuts + size))
    return Evaluation(
        int(hits[:100].sum()) / 100,
        int(hits[:500].sum()) / 500,
        float(curves.precision[hits].sum()) / size,
        _figures(hits[:size], size).f1,
        *_figures(hits[accepted], size),
        gold=size,
        listed=len(hits),
        accepted=int(accepted.sum()),
        found=int(hits.sum()),
        best_threshold=_best_threshold(scores, hits, size),
        lengths=_lengths(_words(strings)[accepted], hits[accepted], _words(wanted)),
        bands=_bands(hits, band),
        curves=curves,
    )


def _comparable(string: str) -> str:
    """By the protocol, which unlike `spelling.comparable` keeps hyphens and spaces as they are."""
    return unicodedata.normalize("NFC", string.lower())


def _ranked_strings(terms: pa.Table) -> tuple[list[str], Scores, Mask]:
    """Each distinct string at its first place, with its best score and whether any row of it is accepted."""
    terms = terms.select(["term", "variants", "rank", "score", "accepted"]).sort_by("rank")
    forms, rows = every_form(terms)
    spellings = forms.to_pylist()
    order = np.argsort(rows, kind="stable")
    places: dict[str, int] = {}
    place = np.array(
        [places.setdefault(_comparable(spellings[at]), len(places)) for at in order.tolist()], dtype=np.int64
    )
    scores, accepted = np.full(len(places), -np.inf), np.zeros(len(places), dtype=bool)
    np.maximum.at(scores, place, terms["score"].to_numpy()[rows[order]])
    accepted[place[terms["accepted"].to_numpy()[rows[order]]]] = True
    return list(places), scores, accepted


def _figures(hits: Mask, gold: int) -> Figures:
    return Figures.of(int(hits.sum()), len(hits), gold)


def _best_threshold(scores: Scores, hits: Mask, gold: int) -> Threshold | None:
    """The highest score that gives the best F1. A threshold cannot part strings of equal score."""
    if not hits.any():
        return None
    order = np.argsort(-scores, kind="stable")
    scores, hits = scores[order], hits[order]
    ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
    end = int(ends[np.argmax(np.cumsum(hits)[ends] / (ends + 1 + gold))])
    return Threshold(float(scores[end]), end + 1, *_figures(hits[: end + 1], gold))


def _words(strings: Iterable[str]) -> Counts:
    return np.array([len(string.split()) for string in strings], dtype=np.int64)


def _lengths(words: Counts, hits: Mask, gold_words: Counts) -> list[Length]:
    lengths = []
    for length in np.union1d(words, gold_words).tolist():
        own, gold = hits[words == length], int((gold_words == length).sum())
        lengths.append(Length(length, len(own), gold, *_figures(own, gold)))
    return lengths


def _bands(hits: Mask, band: int) -> list[Band]:
    parts = ((start, hits[start : start + band]) for start in range(0, len(hits), band))
    return [Band(start + 1, start + len(part), int(part.sum()) / len(part)) for start, part in parts]
