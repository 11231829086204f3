"""Learned rules at each class ratio, on held-out candidates of ACTER's three English domains."""

import argparse
from pathlib import Path

import numpy as np

import supergram
from benchmarks.markdown import table
from supergram.termbase.candidate_features import candidate_features
from supergram.termbase.training import DEFAULT_COST, Training, train_on_features

_DOMAINS = ("corp", "equi", "wind")
_RATIOS = ("10/90", "30/70", "50/50", "80/20", "90/10", "natural")
_SEEDS = range(3)  # A tenth of one domain holds few terms, so one draw is noisy.
_HEADER = ("Trained at", "Candidates", "Recall", "Balanced P", "Balanced F1", "Natural P", "Natural F1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("acter", type=Path, metavar="ACTER_FOLDER", help="holds en/corp, en/equi and en/wind")
    english = parser.parse_args().acter / "en"
    runs: dict[str, list[Training]] = {ratio: [] for ratio in _RATIOS}
    for domain in _DOMAINS:
        features = candidate_features(supergram.read(english / domain / "texts"), language="en")
        lines = (english / domain / "terms.tsv").read_text(encoding="utf-8").splitlines()
        gold = [line.partition("\t")[0] for line in lines]
        for ratio, trainings in runs.items():
            trainings += [
                train_on_features(features, gold, ratio=ratio, cost=DEFAULT_COST, seed=seed)
                for seed in _SEEDS
            ]
    print(table(_HEADER, [_row(ratio, runs[ratio], words) for words in (None, 2) for ratio in _RATIOS]))


def _row(ratio: str, trainings: list[Training], words: int | None) -> list[str]:
    held_out = [each.held_out_by_words[words] if words else each.held_out for each in trainings]
    precision, recall, f1 = np.mean([held.natural for held in held_out], axis=0)
    balanced_precision, _, balanced_f1 = np.mean([held.balanced for held in held_out], axis=0)
    figures = (recall, balanced_precision, balanced_f1, precision, f1)
    return [ratio, f"{words}-grams" if words else "all", *(f"{100 * figure:.1f}" for figure in figures)]


if __name__ == "__main__":
    main()
