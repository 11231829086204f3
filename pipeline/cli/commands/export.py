"""Write the terms of a result for a term base, a thesaurus tool or a spreadsheet."""

import argparse
import logging
from pathlib import Path

from pipeline.cli.job_options import positive
from supergram.termbase.exports.writers import WRITERS

_OPTIONS = (
    "top",
    "all",
    "decisions",
    "new_only",
    "known_terms",
    "since",
    "language",
    "document",
    "subject",
    "client",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("out", metavar="OUT", help="a result folder")
    add("-o", "--output", required=True, metavar="FILE")
    add("--format", choices=WRITERS, help="by default it follows the extension; tbx is TBX 2008")
    add("--subject", metavar="TEXT", help="the subject field of every entry")
    add("--client", metavar="TEXT", help="the client that the entries are for")
    add = parser.add_argument_group("which terms (default: the accepted ones)").add_argument
    add("--decisions", action="append", metavar="FILE", help="those that a reviewer approved; repeatable")
    add("--top", type=positive, metavar="N", help="the best N of each list")
    add("--all", action="store_true", help="every term that is listed")
    add("--new-only", action="store_true", help="only those that are not in your term base")
    add(
        "--known-terms",
        action="append",
        type=Path,
        metavar="FILE",
        help="that term base, if the run was not given it",
    )
    add("--since", metavar="DATE", help="only those that are new or redefined since then")
    add("--language", metavar="CODE", help="only this language's list")
    add("--document", metavar="NAME", help="only this document's list")


def run(options: argparse.Namespace) -> None:
    from pipeline.cli.opening import open_out

    selection = {name: getattr(options, name) for name in _OPTIONS}
    count = open_out(options.out).export(options.output, options.format, **selection)
    logging.getLogger("supergram").info(
        "%s written to %s.", f"{count:,} {'entry' if count == 1 else 'entries'}", options.output
    )
