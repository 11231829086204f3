"""What a finished job tells its user."""

import logging

from pipeline.listing import term_listing, why_no_terms
from pipeline.terminal import counted
from supergram.methods import size_warning
from supergram.results.result import Result

_log = logging.getLogger("supergram")
_TOP_TERMS = 10
_REJECTIONS_SHOWN = 5


def summarise(result: Result, out: str, seconds: float) -> None:
    totals = result.run["totals"]
    _log.info(
        "%s from %s (%s) in %.1f s, written to %s.",
        counted(totals["terms"], "term"),
        counted(totals["documents"], "document"),
        counted(totals["words"], "word"),
        seconds,
        out,
    )
    if not totals["terms"]:
        _log.warning("%s", why_no_terms(result))
    elif _log.isEnabledFor(logging.INFO):
        for line in term_listing(result, _TOP_TERMS, most_lists=3).splitlines():
            _log.info("%s", line)
    if warning := size_warning(result.run["settings"]["method"], totals["words"]):
        _log.warning("%s", warning)
    if totals["rejected"]:
        _log.warning("%s rejected, listed in the `rejected` table:", f"{totals['rejected']:,}")
        for row in result.rejected.slice(0, _REJECTIONS_SHOWN).to_pylist():
            _log.warning("  %(source)s: %(reason)s", row)
