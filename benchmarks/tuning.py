"""How blend does on a domain that its weights were not fitted on."""

import argparse
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import pyarrow as pa

import supergram
from benchmarks import markdown
from benchmarks.quality import DOMAINS, LANGUAGES, gold_of
from supergram.arrays.types import Scores
from supergram.methods.blend.blend import Blend
from supergram.methods.blend.weights import WEIGHTS
from supergram.termbase.evaluation.metrics import Evaluation, evaluate
from supergram.termbase.extraction import evidence_of

_RIDGE = 3


class Domain(NamedTuple):
    signals: Scores  # a row for each candidate, and a column for each weight
    is_term: Scores
    importance: Scores
    terms: pa.Table
    gold: list[str]


def read_domain(folder: Path) -> Domain:
    texts = supergram.read(folder / "texts")
    method, (evidence,) = evidence_of(texts, Blend, Blend.gather, language=folder.parent.name)
    found, gold = method.signals(evidence), gold_of(folder / "terms.tsv")
    candidates, columns = found.candidates, dict(found.columns())
    terms = pa.table({"term": evidence.spelled.texts, "variants": evidence.spelled.other_forms})
    listed = set(gold)
    is_term = [
        mean(form.lower() in listed for form in [row["term"], *row["variants"]]) for row in terms.to_pylist()
    ]
    signals = np.column_stack([columns[key] for key in WEIGHTS]).astype(np.float64)
    return Domain(signals, np.array(is_term), np.sqrt(np.minimum(candidates.frequency, 9)), terms, gold)


def fit(domains: list[Domain]) -> Scores:
    """Logistic regression, by Newton's method."""
    signals, is_term, importance = (np.concatenate([domain[at] for domain in domains]) for at in range(3))
    weights = np.zeros(len(WEIGHTS))
    for _ in range(8):
        chance = 1 / (1 + np.exp(-signals @ weights))
        curvature = (signals.T * importance * chance * (1 - chance)) @ signals + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(
            curvature, signals.T @ (importance * (is_term - chance)) - _RIDGE * weights
        )
    return weights


def evaluate_with(weights: Scores, domain: Domain) -> Evaluation:
    scores = domain.signals @ weights
    ranks = np.argsort(np.argsort(-scores, kind="stable")) + 1
    table = pa.table({"score": scores, "rank": ranks, "accepted": scores > 0})
    for name in domain.terms.column_names:
        table = table.append_column(name, domain.terms[name])
    return evaluate(table, domain.gold)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tuning", description=__doc__)
    parser.add_argument("acter", type=Path)
    parser.add_argument("--weights", action="store_true", help="also print the weights fitted on everything")
    options = parser.parse_args()
    corpora = {
        (code, name): read_domain(options.acter / code / name) for code in LANGUAGES for name in DOMAINS
    }
    without = {
        name: fit([corpus for (_, other), corpus in corpora.items() if other != name]) for name in DOMAINS
    }
    rows = []
    for code in LANGUAGES:
        found = [evaluate_with(without[name], corpora[code, name]) for name in DOMAINS]
        figures = [one.f1_at_gold for one in found]
        figures += [mean(figures), mean(one.precision_at_100 for one in found)]
        rows.append([code, *(f"{figure:.3f}" for figure in figures)])
    print(markdown.table(["Language", *DOMAINS, "Mean F1", "P@100"], rows))
    if options.weights:
        for (key, shipped), fitted in zip(WEIGHTS.items(), fit(list(corpora.values())), strict=True):
            print(f"{': '.join(key):32} {shipped:6.2f} {fitted:6.2f}")


if __name__ == "__main__":
    main()
