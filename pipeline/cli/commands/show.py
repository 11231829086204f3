"""Print the top terms of a result, or one term in its contexts."""

import argparse

from pipeline.cli.job_options import positive
from supergram.model.errors import SupergramError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="a result folder")
    parser.add_argument("term", nargs="*", metavar="TERM", help="a term to show in its contexts")
    parser.add_argument(
        "--top", type=positive, default=30, metavar="N", help="terms or contexts (default: 30)"
    )
    parser.add_argument("--document", metavar="NAME", help="only this document's list or contexts")
    parser.add_argument("--language", metavar="CODE", help="only this language's list")
    parser.add_argument("--changes", action="store_true", help="what the updates changed, the latest first")
    parser.add_argument("--since", metavar="DATE", help="only the changes from this date, in UTC")


def run(options: argparse.Namespace) -> None:
    from pipeline.cli.listing import change_listing, term_listing, why_no_terms
    from pipeline.cli.opening import open_out
    from pipeline.cli.term_page import term_page

    result = open_out(options.out)
    chosen = {"document": options.document, "language": options.language}
    if options.changes or options.since:
        print(
            change_listing(result, options.top, options.since, term=" ".join(options.term) or None, **chosen)
        )
    elif options.term:
        print(term_page(result, " ".join(options.term), options.top, **chosen))
    elif not result.run["totals"]["terms"]:
        print(why_no_terms(result))
    elif listing := term_listing(result, options.top, **chosen):
        print(listing)
    else:
        raise SupergramError(f"{options.out}: no such list. Its `lists` table names those that there are.")
