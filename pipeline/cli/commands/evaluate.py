"""Score a result against a gold list of terms."""

import argparse
import json
import logging
from collections import Counter
from dataclasses import astuple
from typing import TYPE_CHECKING

from pipeline.cli.job_options import positive
from pipeline.cli.terminal import columns, counted
from supergram.language.tokens.normal_forms import comparable
from supergram.model.decision import REJECTED
from supergram.model.errors import SupergramError, UsageError

if TYPE_CHECKING:
    import pyarrow as pa

    from supergram.termbase.evaluation.metrics import Evaluation
    from supergram.termbase.result import Result

_BANDS_SHOWN = 15
_log = logging.getLogger("supergram")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="a result folder")
    parser.add_argument("--gold", metavar="FILE", help="terms as text, CSV, TSV, XLSX or TBX")
    parser.add_argument(
        "--decisions", action="append", metavar="FILE", help="a reviewer's verdicts, which go before --gold"
    )
    parser.add_argument("--json", action="store_true", help="print every figure as one JSON object")
    parser.add_argument("--plot", metavar="FILE", help="draw precision, recall and F1 (.png, .svg or .pdf)")
    parser.add_argument("--language", metavar="CODE", help="score this language's list")
    parser.add_argument("--document", metavar="NAME", help="score this document's list")
    parser.add_argument(
        "--band", type=positive, default=40, metavar="N", help="places in a band of rank (default: 40)"
    )


def run(options: argparse.Namespace) -> None:
    from pipeline.cli.opening import open_out
    from supergram.reading.term_lists import ListedTerm, read_list_rows, read_term_list
    from supergram.termbase.evaluation.metrics import evaluate
    from supergram.termbase.evaluation.pairs import evaluate_pairs
    from supergram.termbase.evaluation.plot import plot_format, save_plot

    if options.plot is not None:
        plot_format(options.plot)
    result = open_out(options.out)
    if not (paths := [*filter(None, [options.gold]), *(options.decisions or ())]):
        raise UsageError("Give --gold FILE, --decisions FILE, or both.")
    listed = read_term_list(options.gold) if options.gold else []
    if options.decisions:
        from supergram.methods.decisions import read_decisions

        decisions = read_decisions(options.decisions, result.run["settings"]["method"])
        # A deprecated term is a term all the same.
        listed += [
            ListedTerm(one.term, one.language, one.decision != REJECTED) for one in decisions if one.decision
        ]
    rejected = {comparable(entry.term) for entry in listed if entry.verdict is False}
    entries = [entry for entry in listed if entry.verdict or comparable(entry.term) not in rejected]
    if not entries:
        raise UsageError(f"{paths[0]}: every term in it is rejected. Give a list with accepted terms.")
    language = _language(result, options, {entry.language for entry in entries if entry.language})
    if not (gold := [entry.term for entry in entries if entry.language in (None, language)]):
        raise UsageError(f"{paths[0]}: it has no terms in the result's language, {language}.")
    evaluation = evaluate(_one_list(result, language, options.document), gold, options.band)
    if options.plot is not None:
        save_plot(evaluation, options.plot)
    has_pairs = options.gold and result.run["totals"]["equivalents"]
    pairs = evaluate_pairs(result.equivalents, read_list_rows(options.gold)) if has_pairs else []
    if options.json:
        print(
            json.dumps(
                evaluation.as_dict() | ({"equivalents": [one._asdict() for one in pairs]} if pairs else {})
            )
        )
    else:
        print(
            _report(evaluation) + (f"\n\nEquivalents:\n{columns(pairs[0]._fields, pairs)}" if pairs else "")
        )


def _language(result: "Result", options: argparse.Namespace, in_gold: set[str]) -> str:
    from pipeline.cli.listing import rows_where

    words: Counter[str] = Counter()
    for row in rows_where(result.lists, document=options.document, language=options.language).to_pylist():
        words[row["language"]] += row["words"]
    if not words:
        raise SupergramError(f"{options.out}: no such list. Its `lists` table names those that there are.")
    choices = sorted(in_gold & words.keys() or words)
    language = max(choices, key=words.__getitem__)
    if len(choices) > 1:
        _log.info(f"Scoring {language}, the largest of {', '.join(choices)}. Pass --language for another.")
    return language


def _one_list(result: "Result", language: str, document: str | None) -> "pa.Table":
    import numpy as np
    import pyarrow.compute as pc

    from pipeline.cli.listing import rows_where

    terms = result.select("terms", lambda chunk: rows_where(chunk, language=language, document=document))
    if (lists := pc.count_distinct(terms["document"]).as_py()) <= 1:
        return terms
    _log.info(f"Merging the lists of {lists:,} documents by score. Pass --document for one of them.")
    terms = terms.sort_by([("score", "descending"), ("rank", "ascending")])
    return terms.drop_columns("rank").append_column("rank", [np.arange(1, len(terms) + 1)])


def _report(evaluation: "Evaluation") -> str:
    figures = [
        ("Precision at 100", evaluation.precision_at_100),
        ("Precision at 500", evaluation.precision_at_500),
        ("Average precision", evaluation.average_precision),
        ("F1 at the gold size", evaluation.f1_at_gold),
        ("Precision of accepted", evaluation.precision),
        ("Recall of accepted", evaluation.recall),
        ("F1 of accepted", evaluation.f1),
    ]
    blocks = [
        f"{counted(evaluation.listed, 'string')} listed, {evaluation.accepted:,} accepted. "
        f"The list holds {evaluation.found:,} of {counted(evaluation.gold, 'gold term')}.",
        columns(("measure", "value"), figures),
    ]
    if best := evaluation.best_threshold:
        blocks.append(
            f"Best threshold: a score of {best.score} accepts {counted(best.accepted, 'string')}, "
            f"with precision {best.precision:.3f}, recall {best.recall:.3f} and F1 {best.f1:.3f}."
        )
    lengths = [astuple(length) for length in evaluation.lengths]
    blocks.append(columns(("words", "accepted", "gold", "precision", "recall", "f1"), lengths))
    if bands := evaluation.bands[:_BANDS_SHOWN]:
        rest = len(evaluation.bands) - len(bands)
        blocks.append(
            columns(("from", "to", "precision"), [astuple(band) for band in bands])
            + (f"\n--json has {counted(rest, 'more band')}." if rest else "")
        )
    return "\n\n".join(blocks)
