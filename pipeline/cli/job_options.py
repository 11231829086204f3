"""The options of the commands that run a job."""

import argparse
import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from supergram.methods import METHODS
from supergram.model.settings import DEFAULT_METHOD, SCOPES, Settings


def add_text_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--language", metavar="CODE", help="an ISO 639-1 code for all of the text (default: detected)")
    add("--text-field", metavar="NAME", help="the field of a collection that holds the text (default: text)")
    add("--id-field", metavar="NAME", help="the field that names each record (default: id, if there is one)")


def add_source_language(parser: argparse.ArgumentParser) -> None:
    explained = "the language that was translated from (default: the one that a memory names, or else en)"
    parser.add_argument("--source-language", metavar="CODE", help=explained)


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Beam's own options, such as --runner and --temp_location, are passed on."
    parser.set_defaults(beam_flags=[])
    add = parser.add_argument
    add("-o", "--out", "--output", required=True, metavar="OUT", help="the folder for the result")
    add("--method", metavar="NAME", help=f"{', '.join(METHODS)} (default: {DEFAULT_METHOD})")
    add("--scope", choices=SCOPES, help="one list for everything (the default), or one for each document")
    add_text_arguments(parser)
    add_source_language(parser)

    add("--all-versions", action=argparse.BooleanOptionalAction, help="count copies and old versions too")
    add("--id-pattern", metavar="REGEX", help="finds the act (group 1) and its version (group 2) in an id")

    add = parser.add_argument_group("thresholds").add_argument
    add("--min-frequency", type=int, metavar="N", help="occurrences that a term needs (default: by size)")
    add("--min-score", type=float, metavar="SCORE", help="the score from which a term is accepted")
    add("--max-candidates", type=int, metavar="N", help="raise the threshold to stay within N (1,000,000)")

    add = parser.add_argument_group("words and terms").add_argument
    add("--stop-words", metavar="FILE", help="replace the words that may stand only inside a term")
    add("--invalid-words", metavar="FILE", help="replace the words that no term may hold")
    add("--add-stop-words", metavar="FILE", help="extend the stop words")
    add("--add-invalid-words", metavar="FILE", help="extend the invalid words")

    add(
        "--known-terms",
        action="append",
        type=Path,
        metavar="FILE",
        help="your term base: text, CSV, TSV, XLSX or TBX",
    )
    add(
        "--exclude",
        action="append",
        type=Path,
        metavar="FILE",
        help="terms to leave out, in the same formats",
    )
    add("--no-verb-edges", action="store_true", default=None, help="drop what begins or ends with a verb")

    add = parser.add_argument_group("for some methods").add_argument
    add(
        "--reference",
        action="append",
        metavar="PATH",
        help="documents or a result to contrast with; repeatable",
    )
    add("--weights", metavar="S,R,C", help="of salience, relevance and cohesion in src (default: equal)")
    add("--rules", metavar="FILE", help="what `supergram train` wrote")
    add(
        "--model",
        metavar="NAME_OR_FOLDER",
        help="an embedding model that helps blend to rank (default: none)",
    )

    add = parser.add_argument_group("running").add_argument
    add("--occurrences", action=argparse.BooleanOptionalAction, help="fill that table (the default)")
    add(
        "--definitions",
        action=argparse.BooleanOptionalAction,
        help="fill definitions and abbreviations with any method, as blend always does",
    )
    add("--max-rejected", type=share, metavar="SHARE", help="fail if more is rejected, such as 0.1 or 10%%")
    add("--workers", type=positive, metavar="N", help="local workers (default: one for each core)")
    add("--batch-size", type=int, metavar="BYTES", help="text in one unit of work (default: 4 MiB)")
    add("--quiet", action="store_true", help="print only warnings and errors")


def given_options(options: argparse.Namespace) -> dict[str, Any]:
    return {field.name: getattr(options, field.name) for field in fields(Settings)}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of 1 or more, not {text!r}")
    return int(text)


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def duration(text: str) -> int:
    """In seconds."""
    if not (match := re.fullmatch(r"([1-9]\d{0,8})([smhd])", text.lower())):
        raise argparse.ArgumentTypeError(f"must be a time such as 30s, 10m, 1h or 1d, not {text!r}")
    return int(match[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86_400}[match[2]]
