"""Write one self-contained page on which to review the terms of a result."""

import argparse
import logging

from pipeline.cli.job_options import positive
from pipeline.cli.terminal import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("out", metavar="OUT", help="a result folder")
    add("-o", "--output", required=True, metavar="FILE.html")
    add("--top", type=positive, metavar="N", help="the best N terms of all lists together (default: 50,000)")
    add(
        "--decisions",
        action="append",
        metavar="FILE",
        help="decisions to put in the page, which merges them with the browser's; may be repeated",
    )
    add(
        "--no-contexts",
        dest="contexts",
        action="store_false",
        help="leave out contexts, definitions and notes, which can add up to nearly all of a small corpus",
    )


def run(options: argparse.Namespace) -> None:
    from pipeline.cli.opening import open_out

    result = open_out(options.out)
    count = result.report(
        options.output, top=options.top, contexts=options.contexts, decisions=options.decisions
    )
    total = result.run["totals"]["terms"]
    logging.getLogger("supergram").info(
        "%s written to %s.",
        counted(count, "term") if count == total else f"The best {count:,} of {total:,} terms",
        options.output,
    )
