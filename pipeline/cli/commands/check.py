"""Check the terms of a draft: against itself, a term base, and the acts in force."""

import argparse
import json
import logging

from pipeline.cli.job_options import add_source_language, add_text_arguments
from pipeline.cli.terminal import counted, printable
from supergram.model.errors import SupergramError, UsageError
from supergram.model.finding import KINDS, Finding

_NONE, _SOME, _NOT_CHECKED = 0, 1, 2
_AROUND = 40
_log = logging.getLogger("supergram")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "drafts", nargs="+", metavar="DRAFT", help="files, folders or globs, in any format that extract reads"
    )
    add("--terms", action="append", metavar="FILE", help="a term base or decisions; repeatable")
    add("--against", action="append", metavar="OUT", help="a result with the acts in force; repeatable")
    add("--kinds", action="append", metavar="KIND,...", help=f"some of {', '.join(KINDS)} (default: all)")
    add(
        "--waive", action="append", metavar="FILE", help="findings to pass over, as `kind: term` on each line"
    )
    add("--json", action="store_true", help="print the findings as a JSON list")
    add("-o", "--output", metavar="FILE.html", help="write the drafts as a page, with the findings marked")
    add_text_arguments(parser)
    add_source_language(parser)


def run(options: argparse.Namespace) -> int:
    try:
        return _run(options)
    except BrokenPipeError:
        return _SOME
    except (SupergramError, OSError) as error:  # Status 1 is for findings alone.
        raise UsageError(str(error)) from error


def _run(options: argparse.Namespace) -> int:
    import supergram
    from pipeline.cli.opening import open_out
    from supergram.termbase.checking.linter import run_checks

    if options.output and not options.output.lower().endswith((".html", ".htm")):
        raise UsageError(
            f"{options.output}: -o writes a page, so end its name in .html. For data, use --json."
        )
    given = {
        name: getattr(options, name) for name in ("terms", "kinds", "waive", "language", "source_language")
    }
    drafts = supergram.read(*options.drafts, text_field=options.text_field, id_field=options.id_field)
    checked = run_checks(drafts, against=list(map(open_out, options.against or ())), **given)
    if options.output:
        from supergram.termbase.checking.marked_page import write_page

        write_page(checked, options.output)
    if options.json:
        print(json.dumps([one._asdict() for one in checked.findings], indent=1))
    for one in () if options.json else checked.findings:
        print(_line(one, checked.texts[one.document]))
    for row in checked.rejected.to_pylist():
        _log.error("Not checked: %s: %s", row["source"], row["reason"])
    waived = f", and {checked.waived:,} waived" * bool(checked.waived)
    _log.info(
        "%s in %s%s.",
        counted(len(checked.findings), "finding"),
        counted(len(checked.texts), "document"),
        waived,
    )
    return (
        _NOT_CHECKED if len(checked.rejected) or not checked.texts else _SOME if checked.findings else _NONE
    )


def _line(finding: Finding, text: str) -> str:
    from supergram.termbase.exports.contexts import words_around

    before, after = words_around(text, finding.start, finding.end, _AROUND)
    where = finding.provision or f"line {text.count(chr(10), 0, finding.start) + 1}"
    context = f"{before}[{text[finding.start : finding.end]}]{after}"
    return printable(f"{finding.document}: {where}: {finding.kind}: {finding.message}  | {context}")
