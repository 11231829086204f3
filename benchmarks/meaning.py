"""What --model adds to blend on ACTER. It needs the model extra, and downloads the models."""

import argparse
import logging
from pathlib import Path
from statistics import mean

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks import markdown
from benchmarks.quality import DOMAINS, LANGUAGES, gold_of, terms_of
from supergram.methods.blend.meaning import WEIGHT
from supergram.termbase.evaluation.metrics import evaluate

_ENGLISH = ("intfloat/e5-small-v2", "sentence-transformers/all-MiniLM-L6-v2")
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WEIGHTS = np.arange(0, 5.25, 0.5).tolist()


def reweighted(terms: pa.Table, weight: float) -> pa.Table:
    """Ranked as if `meaning` had this weight."""
    scores, added = terms["score"].to_numpy(), pc.struct_field(terms["reasons"], "meaning").to_numpy()
    log_odds = np.log(scores / (1 - scores)) + (weight / WEIGHT - 1) * added
    ranks = np.argsort(np.argsort(-log_odds, kind="stable")) + 1
    return terms.drop_columns("rank").append_column("rank", pa.array(ranks))


def row_for(folder: Path, model: str) -> list[str]:
    golds = [gold_of(folder / domain / "terms.tsv") for domain in DOMAINS]
    plain, helped = (
        [terms_of(folder, d, method="blend", model=one) for d in DOMAINS] for one in (None, model)
    )
    before, after = (list(map(evaluate, tables, golds)) for tables in (plain, helped))
    by_weight = np.array(
        [
            [evaluate(reweighted(terms, weight), gold).f1_at_gold for weight in _WEIGHTS]
            for terms, gold in zip(helped, golds, strict=True)
        ]
    )
    # Each domain with the weight that is best on the other two.
    held_out = mean(own[np.argmax(by_weight.sum(axis=0) - own)] for own in by_weight)
    figures = [*(one.f1_at_gold for one in after), held_out]
    changes = [
        " → ".join(f"{mean(getattr(one, name) for one in found):.3f}" for found in (before, after))
        for name in ("f1_at_gold", "f1", "precision_at_100")
    ]
    return [f"`{model.rpartition('/')[2]}`", folder.name, *(f"{figure:.3f}" for figure in figures), *changes]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.meaning", description=__doc__)
    parser.add_argument("acter", type=Path)
    parser.add_argument("--model", action="append", help="try this one instead, in English; repeatable")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    runs = [("en", model) for model in options.model or _ENGLISH]
    runs += [] if options.model else [(code, _MULTILINGUAL) for code in LANGUAGES]
    heads = ["Model", "Language", *DOMAINS, "Mean F1, held out", "Mean F1", "F1 accepted", "P@100"]
    print(markdown.table(heads, [row_for(options.acter / code, model) for code, model in runs]))


if __name__ == "__main__":
    main()
