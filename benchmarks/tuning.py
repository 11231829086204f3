"""Fits blend's weights, and tells how it does on a domain that they were not fitted on."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import pyarrow as pa

import supergram
from benchmarks import markdown
from benchmarks.quality import DOMAINS, LANGUAGES, gold_of
from supergram.arrays.types import Counts, Scores
from supergram.methods.blend.blend import Blend
from supergram.methods.blend.kin import Kin
from supergram.methods.blend.signals import RECURRING, Signal
from supergram.methods.blend.weights import WEIGHTS
from supergram.termbase.evaluation.metrics import Evaluation, evaluate
from supergram.termbase.extraction import evidence_of

# These say more of legislation than the gold lists can, as do all the weights of recurring long phrases.
_SET_BY_HAND = {("citation", "structure word"), ("noun", "opens with an adverb")}
_SET_BY_HAND |= {("length", "head first")}  # The intercepts of the corpora would absorb it.
_SET_BY_HAND |= {key for key in WEIGHTS if key[0] in ("defined", "known_company", "repeat")}
_SHIPPED = np.array(list(WEIGHTS.values()), float)
_IS_FITTED = (_SHIPPED != 0) & np.outer(
    [key not in _SET_BY_HAND for key in WEIGHTS], np.arange(3) != RECURRING
)
_RIDGE = np.array([0.03 if key[1] == "base" else 3 for key in WEIGHTS]).repeat(3)[_IS_FITTED.ravel()]
_CARE_FOR_CUTS, _SOFTNESS, _TOP = 25, 0.35, 100


class Corpus(NamedTuple):
    signals: Scores  # a row for each candidate, and a column for each weight that is fitted
    settled: Scores  # what the other weights add
    forms: Scores  # the places that a candidate takes in the list
    hits: Scores  # those of them that are terms
    importance: Scores
    terms: pa.Table
    gold: list[str]
    kin: Kin
    share: float  # so that a language with one corpus counts as one with several


def read_corpus(folder: Path, language: str, share: float = 1) -> Corpus:
    method, (evidence,) = evidence_of(
        supergram.read(folder / "texts"), Blend, Blend.gather, language=language
    )
    found, gold = method.signals(evidence), gold_of(folder / "terms.tsv")
    candidates, columns = found.candidates, dict(found.columns())
    terms = pa.table({"term": evidence.spelled.texts, "variants": evidence.spelled.other_forms})
    listed, spellings = (
        set(map(str.lower, gold)),
        [[row["term"], *row["variants"]] for row in terms.to_pylist()],
    )
    hits = np.array([sum(form.lower() in listed for form in own) for own in spellings], float)
    forms = np.array(list(map(len, spellings)), float)
    importance = forms * np.sqrt(np.minimum(candidates.frequency, 4))
    return Corpus(*_split(columns, found.classes), forms, hits, importance, terms, gold, found.kin, share)


def with_kin(corpus: Corpus, weights: Scores) -> Corpus:
    """The signals of the second look follow from the weights of the first."""
    columns = dict(corpus.kin.columns(corpus.signals @ weights + corpus.settled))
    signals, settled = _split(columns, corpus.kin.classes)
    return corpus._replace(signals=corpus.signals + signals, settled=corpus.settled + settled)


def _split(columns: Mapping[tuple[str, str], Signal], classes: Counts) -> tuple[Scores, Scores]:
    plain = np.column_stack([columns.get(key, 0.0 * classes) for key in WEIGHTS])
    by_class = plain[:, :, None] * np.eye(3)[classes][:, None, :]
    return by_class[:, _IS_FITTED], by_class[:, ~_IS_FITTED] @ _SHIPPED[~_IS_FITTED]


def fit(corpora: list[Corpus]) -> Scores:
    weights = _regress(corpora)
    for _ in range(2):
        weights = _regress([with_kin(corpus, weights) for corpus in corpora])
    return weights


def _regress(corpora: list[Corpus]) -> Scores:
    """Logistic regression by Newton's method, then short steps that also seek terms above each cut.

    Each corpus has an intercept of its own, since annotators differ in how much they mark.
    """
    weights, intercepts = np.zeros(len(_RIDGE)), np.zeros(len(corpora))
    for step in range(24):
        care = _CARE_FOR_CUTS * (step >= 8)
        slope, curvature = -_RIDGE * weights, np.diag(_RIDGE)
        for at, corpus in enumerate(corpora):
            log_odds = corpus.signals @ weights + corpus.settled + intercepts[at]
            chance = _logistic(log_odds)
            pull = corpus.importance * (corpus.hits / corpus.forms - chance)
            spread = corpus.importance * chance * (1 - chance)
            shift = pull.sum() / spread.sum() * (step >= 3)
            intercepts[at] += shift
            pull += care * sum(_pull_at(cut, corpus, log_odds) for cut in (_TOP, len(corpus.gold)))
            slope += corpus.share * corpus.signals.T @ (pull - shift * spread)
            curvature += corpus.share * (corpus.signals.T * spread) @ corpus.signals
        weights += np.linalg.solve(curvature, slope) / (1 + care / 4)
    return weights


def _pull_at(places: int, corpus: Corpus, log_odds: Scores) -> Scores:
    """The terms gained by raising each candidate, were the cut soft. Only those near it can cross it."""
    order = np.argsort(-log_odds)
    cut = log_odds[order[np.cumsum(corpus.forms[order]).searchsorted(places)]]
    inside = _logistic((log_odds - cut) / _SOFTNESS)
    nearness = inside * (1 - inside) / _SOFTNESS
    return nearness * (corpus.hits - corpus.forms * (corpus.hits @ nearness) / (corpus.forms @ nearness))


def _logistic(log_odds: Scores) -> Scores:
    return (1 + np.tanh(log_odds / 2)) / 2


def evaluate_with(weights: Scores, corpus: Corpus) -> Evaluation:
    corpus = with_kin(corpus, weights)
    scores = corpus.signals @ weights + corpus.settled
    ranks = np.argsort(np.argsort(-scores, kind="stable")) + 1
    table = pa.table({"score": scores, "rank": ranks, "accepted": scores > 0})
    for name in corpus.terms.column_names:
        table = table.append_column(name, corpus.terms[name])
    return evaluate(table, corpus.gold)


def read_corpora(data: Path) -> dict[tuple[str, str], Corpus]:
    """By language and domain."""
    acter = {
        (code, name): read_corpus(data / "acter" / code / name, code)
        for code in LANGUAGES
        for name in DOMAINS
    }
    return acter | {("it", "waste"): read_corpus(data / "ate-it", "it", share=3)}


def all_weights(fitted: Scores) -> dict[tuple[str, str], Scores]:
    weights = _SHIPPED.copy()
    weights[_IS_FITTED] = fitted
    return dict(zip(WEIGHTS, weights, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tuning", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with acter/ and ate-it/ in it")
    parser.add_argument("--weights", action="store_true", help="also print the weights fitted on everything")
    options = parser.parse_args()
    corpora = read_corpora(options.data)
    without = {
        name: fit([corpus for (_, other), corpus in corpora.items() if other != name])
        for name in {name for _, name in corpora}
    }
    rows = []
    for code in dict.fromkeys(code for code, _ in corpora):
        found = {
            name: evaluate_with(without[name], one) for (own, name), one in corpora.items() if own == code
        }
        means = (
            mean(getattr(one, name) for one in found.values()) for name in ("f1_at_gold", "precision_at_100")
        )
        figures = [f"{found[name].f1_at_gold:.3f}" if name in found else "" for name in DOMAINS]
        rows.append([code, *figures, *(f"{figure:.3f}" for figure in means)])
    print(markdown.table(["Language", *DOMAINS, "Mean F1", "P@100"], rows))
    if options.weights:
        for key, weights in all_weights(fit(list(corpora.values()))).items():
            print(f"{': '.join(key):40}", *(f"{weight:6.2f}" for weight in weights))


if __name__ == "__main__":
    main()
