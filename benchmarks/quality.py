"""Every method on the ACTER domains, by the protocol of docs/evaluation.md."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

import supergram
from benchmarks import markdown
from supergram.methods import METHODS
from supergram.reading.term_lists import read_term_list
from supergram.termbase.evaluation.metrics import Evaluation, evaluate

DOMAINS = ("corp", "equi", "wind")
LANGUAGES = ("en", "fr", "nl")
# Beside each method with its defaults: what the papers compare theirs with.
VARIATIONS: dict[str, dict[str, Any]] = {
    "cps2 --no-verb-edges": {"method": "cps2", "no_verb_edges": True},
    "src --reference": {"method": "src", "reference": True},
    "src --weights 1,0,0": {"method": "src", "weights": (1, 0, 0)},
    "src --weights 0,1,0": {"method": "src", "weights": (0, 1, 0)},
}


def gold_of(path: Path) -> list[str]:
    return [listed.term for listed in read_term_list(path)]


def terms_of(folder: Path, domain: str, **options: Any) -> pa.Table:
    """The other two domains serve as the references, and as the training data for rules."""
    others = [folder / other for other in DOMAINS if other != domain]
    needs = METHODS[options["method"]].needs
    if "reference" in needs or options.get("reference"):
        options["reference"] = [other / "more-texts" for other in others]
    if "rules" in needs:
        from supergram.termbase.training import train

        gold = [term for other in others for term in gold_of(other / "terms.tsv")]
        options["rules"] = train(supergram.read(*(other / "texts" for other in others)), gold).rules
    result = supergram.extract(supergram.read(folder / domain / "texts"), occurrences=False, **options)
    return result.terms.filter(pc.equal(result.terms["language"], folder.name))


def row_for(title: str, folder: Path, **options: Any) -> list[str]:
    whole: list[Evaluation] = []
    phrases: list[Evaluation] = []
    for domain in DOMAINS:
        terms, gold = terms_of(folder, domain, **options), gold_of(folder / domain / "terms.tsv")
        whole.append(evaluate(terms, gold))
        phrases.append(evaluate(terms.filter(pc.greater(terms["words"], 1)), gold))
    return row_of(f"`{title}`", whole, phrases)


def row_of(title: str, whole: Sequence[Evaluation], phrases: Sequence[Evaluation]) -> list[str]:
    means = [
        mean(getattr(one, name) for one in whole)
        for name in ("f1_at_gold", "f1", "precision_at_100", "average_precision")
    ]
    figures = [*(one.f1_at_gold for one in whole), *means, mean(one.precision_at_100 for one in phrases)]
    return [title, *(f"{figure:.3f}" for figure in figures)]


def table_of(rows: Sequence[Sequence[str]]) -> str:
    return markdown.table(
        ["Method", *DOMAINS, "Mean F1", "F1 accepted", "P@100", "AP", "P@100 phrases"], rows
    )


def italian_table(folder: Path) -> str:
    result = supergram.extract(supergram.read(folder / "texts"), language="it", occurrences=False)
    found = evaluate(result.terms, gold_of(folder / "terms.tsv"))
    figures = (found.f1_at_gold, found.f1, found.precision_at_100)
    return markdown.table(
        ["Method", "F1", "F1 accepted", "P@100"], [["`blend, it`", *map("{:.3f}".format, figures)]]
    )


def legislation_table(acts: Path, reference: Path) -> str:
    """Co-occurrence wants millions of words, so it is tried on acts, with their defined terms as gold."""
    gold = gold_of(acts.with_name(acts.name.partition(".")[0] + "-defined.tsv"))
    rows = []
    for method in ("blend", "cooccurrence", "tf-dcf", "chi2", "frequency"):
        references = (
            [reference / domain / "more-texts" for domain in DOMAINS] if METHODS[method].needs else None
        )
        result = supergram.extract(
            supergram.read(acts), method=method, reference=references, language="en", occurrences=False
        )
        found = evaluate(result.terms, gold)
        figures = (found.f1_at_gold, found.f1, found.precision_at_100, found.precision_at_500)
        rows.append([f"`{method}`", *(f"{figure:.3f}" for figure in figures)])
    return markdown.table(["Method", "F1", "F1 accepted", "P@100", "P@500"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with acter/, ate-it/ and canada/ in it")
    data = parser.parse_args().data
    logging.disable(logging.WARNING)
    english = data / "acter/en"
    runs = {name: {"method": name} for name in METHODS} | VARIATIONS
    print(table_of([row_for(title, english, **options) for title, options in runs.items()]))
    print(
        "\n"
        + table_of(
            [row_for(f"blend, {code}", data / "acter" / code, method="blend") for code in LANGUAGES[1:]]
        )
    )
    print("\n" + italian_table(data / "ate-it"))
    print("\n" + legislation_table(data / "canada/acts-en.jsonl.gz", english))


if __name__ == "__main__":
    main()
