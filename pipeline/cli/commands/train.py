"""Learn rules for `--method rules` from a corpus and a list of its terms."""

import argparse
import os
from typing import TYPE_CHECKING

from pipeline.cli.job_options import add_text_arguments, positive
from pipeline.cli.terminal import columns, counted, printable
from supergram.model.errors import UsageError
from supergram.termbase.training import save_rules

if TYPE_CHECKING:
    from supergram.termbase.training import Training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a file, a folder or a glob")
    add("--gold", required=True, metavar="FILE", help="the list of terms; any other candidate is not one")
    add("-o", "--out", "--output", required=True, metavar="RULES.json", help="the file for the rules")
    add("--ratio", metavar="TERMS/OTHERS", help="of the training sample, or `natural` (default: 30/70)")
    add("--cost", type=float, help="of a false positive, where a false negative costs 1 (default: 0.4)")
    add("--seed", type=int, metavar="N", help="for the samples (default: 0)")
    add("--min-frequency", type=positive, metavar="N", help="occurrences that a candidate needs")
    add_text_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from supergram.reading.local_corpus import read
    from supergram.reading.term_lists import read_term_list
    from supergram.termbase.training import train

    _check_out(options.out, [options.gold, *options.inputs])
    listed = read_term_list(options.gold, options.language)
    gold = [entry.term for entry in listed if entry.verdict is not False]
    names = ("ratio", "cost", "seed", "language", "min_frequency")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    texts = read(*options.inputs, text_field=options.text_field, id_field=options.id_field)
    training = train(texts, gold, **given)
    save_rules(training.rules, options.out)
    print(_report(training, options.out))


def _check_out(out: str, inputs: list[str]) -> None:
    if os.path.isdir(out):
        raise UsageError(f"{out}: a folder. Name a file for the rules, such as rules.json.")
    if os.path.realpath(out) in map(os.path.realpath, inputs):
        raise UsageError(f"{out}: also an input. Name another file for the rules.")


def _report(training: "Training", out: str) -> str:
    from supergram.methods.rule_features import FEATURES

    rules = training.rules
    groups = {"all": training.held_out, **{str(n): held for n, held in training.held_out_by_words.items()}}
    figures = [
        (words, held.candidates, held.terms, *held.natural, held.balanced.precision, held.balanced.f1)
        for words, held in groups.items()
    ]
    header = ("words", "candidates", "terms", "precision", "recall", "F1", "precision 50/50", "F1 50/50")
    return "\n\n".join(
        [
            f"{training.terms:,} of {training.candidates:,} candidates are listed terms. "
            f"Saved {counted(len(rules.rules), 'rule')} in {printable(out)}.",
            "\n".join(f"{n}. {printable(rule)}" for n, rule in enumerate(rules.describe(FEATURES), start=1)),
            "On the tenth held out, at the natural ratio and balanced 50/50:",
            columns(header, figures),
        ]
    )
