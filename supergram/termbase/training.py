"""Learn rules from a corpus and a list of its terms, and measure them on candidates held out."""

import json
import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from supergram.arrays.types import Mask
from supergram.files.temporary import replacing
from supergram.language.tokens.normal_forms import comparable
from supergram.methods.rule_learning import Rows, learn
from supergram.model.errors import SupergramError, UsageError
from supergram.model.ruleset import RuleSet
from supergram.reading.document import Document
from supergram.termbase.evaluation.metrics import Figures

if TYPE_CHECKING:
    import pyarrow as pa

DEFAULT_RATIO = "30/70"  # Near the best F1 both balanced and natural: see `benchmarks.ripper`.
DEFAULT_COST = 0.4
_FEWEST = 20  # Of each class, so that the tenth held out has more than one.
_LARGEST_SAMPLE = 50_000  # The learner holds a byte for each row and possible condition.


class HeldOut(NamedTuple):
    """`balanced` is as if terms were half of the candidates, and `natural` as they come."""

    candidates: int
    terms: int
    natural: Figures
    balanced: Figures


@dataclass(frozen=True)
class Training:
    rules: RuleSet
    candidates: int
    terms: int
    held_out: HeldOut
    held_out_by_words: dict[int, HeldOut]


def train(
    texts: Iterable[str | Document],
    gold: Iterable[str],
    *,
    ratio: str = DEFAULT_RATIO,
    cost: float = DEFAULT_COST,
    seed: int = 0,
    **options: Any,
) -> Training:
    """Learn which 1- to 3-grams of `texts` are in `gold`. `texts` and `options` are as for `extract`.

    `ratio` is that of terms to other candidates in the training sample, such as "50/50" or "natural".
    `cost` is that of a false positive, where a false negative costs 1.
    """
    _check(gold, ratio, cost, seed)  # Before the corpus is read, which may take long.
    from supergram.termbase.candidate_features import candidate_features

    training = train_on_features(
        candidate_features(texts, **options), gold, ratio=ratio, cost=cost, seed=seed
    )
    if not training.rules.rules:
        raise SupergramError(
            "No rule tells the listed terms from the other candidates. "
            "Try a ratio with more terms, such as 50/50, a lower cost or a fuller list."
        )
    return training


def train_on_features(
    features: "pa.Table", gold: Iterable[str], *, ratio: str, cost: float, seed: int
) -> Training:
    """As `train`, from the table that `candidate_features` returns."""
    _check(gold, ratio, cost, seed)
    features = features.sort_by("term")  # So that the order of the candidates changes nothing.
    listed = set(map(comparable, gold))
    is_term = np.array([comparable(term) in listed for term in features["term"].to_pylist()], dtype=bool)
    _check_enough(is_term, len(listed))
    columns = {name: features[name].to_numpy() for name in features.column_names if name != "term"}

    random = np.random.default_rng(seed)
    terms, others = (random.permutation(np.flatnonzero(side)) for side in (is_term, ~is_term))
    held = np.zeros(len(is_term), dtype=bool)
    held[terms[::10]] = held[others[::10]] = True
    sample = _sample(terms[~held[terms]], others[~held[others]], _share_of_terms(ratio))
    sampled = {name: column[sample] for name, column in columns.items()}
    rules = learn(sampled, is_term[sample], cost=cost, random=random)

    accepted, is_held_term, words = rules.apply(columns)[1][held], is_term[held], columns["words"][held]
    by_words = {int(n): measure(accepted[words == n], is_held_term[words == n]) for n in np.unique(words)}
    return Training(rules, len(is_term), len(terms), measure(accepted, is_held_term), by_words)


def measure(accepted: Mask, is_term: Mask) -> HeldOut:
    """The balanced figures weigh the two classes equally, which is steadier than drawing a sample."""
    terms, found, false = (int(mask.sum()) for mask in (is_term, accepted & is_term, accepted & ~is_term))
    others = len(is_term) - terms
    balanced_false = false * terms / others if others else 0
    natural, balanced = (Figures.of(found, found + wrong, terms) for wrong in (false, balanced_false))
    return HeldOut(len(is_term), terms, natural, balanced)


def _sample(terms: Rows, others: Rows, share: float | None) -> Rows:
    """As many of the shuffled rows as the share of terms allows, with none repeated."""
    share = share or len(terms) / (len(terms) + len(others))
    size = min(len(terms) / share, len(others) / (1 - share), _LARGEST_SAMPLE)
    return np.concatenate([terms[: round(size * share) or 1], others[: round(size * (1 - share)) or 1]])


def _share_of_terms(ratio: str) -> float | None:
    if ratio == "natural":
        return None
    if not (parts := re.fullmatch(r"([1-9][0-9]{0,5})/([1-9][0-9]{0,5})", str(ratio))):
        raise UsageError(f"The ratio must be terms/others, such as 50/50, or natural, not {ratio!r}.")
    return int(parts[1]) / (int(parts[1]) + int(parts[2]))


def _check(gold: Iterable[str], ratio: str, cost: float, seed: int) -> None:
    _share_of_terms(ratio)
    if isinstance(gold, str):
        raise UsageError("`gold` must be a list of terms, not one string.")
    if not (math.isfinite(cost) and cost > 0):
        raise UsageError(f"The cost must be a number above 0, not {cost}.")
    if seed < 0:
        raise UsageError(f"The seed must be 0 or more, not {seed}.")


def _check_enough(is_term: Mask, listed: int) -> None:
    terms = int(is_term.sum())
    if terms < _FEWEST:
        raise SupergramError(
            f"Only {terms} of the {listed:,} listed terms are among the {len(is_term):,} candidates, and "
            f"training needs {_FEWEST}. Give more text, a longer list or a lower minimum frequency."
        )
    if len(is_term) - terms < _FEWEST:
        raise SupergramError(
            f"Only {len(is_term) - terms} of the {len(is_term):,} candidates are not listed terms, and "
            f"training needs {_FEWEST}. Give more text or a lower minimum frequency."
        )


def save_rules(rules: RuleSet, path: str | os.PathLike[str]) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole."""
    with replacing(path) as stream:
        stream.write(json.dumps(rules.to_json(), indent=2).encode() + b"\n")
