"""What a finished job tells its user."""

import logging
from collections import Counter

import pyarrow.compute as pc

from pipeline.cli.listing import term_listing, why_no_terms
from pipeline.cli.terminal import counted
from supergram.methods import size_warning
from supergram.store.difference import Difference
from supergram.store.notices import (
    SET_ASIDE_COLUMNS,
    WARNING_COLUMNS,
    warn_of_documents,
    warn_of_rejected,
    warn_of_set_aside,
)
from supergram.termbase.result import Result

_log = logging.getLogger("supergram")
_TOP_TERMS = 10


def summarise_update(difference: Difference, result: Result, out: str, seconds: float) -> None:
    if not difference.old:
        summarise(result, out, seconds)
        return
    added, removed = (len(side["document"].unique()) for side in (difference.added, difference.removed))
    changes = result.select("changes", lambda chunk: chunk.filter(pc.equal(chunk["run"], result.run["run"])))
    kinds = Counter(changes["change"].to_pylist())
    _log.info("%s came in, and %s went out or gave way.", counted(added, "document"), f"{removed:,}")
    _log.info("Changes: %s.", ", ".join(f"{count:,} {kind}" for kind, count in kinds.items()) or "none")
    summarise(result, out, seconds, top=0, difference=difference)


def summarise(
    result: Result, out: str, seconds: float, top: int = _TOP_TERMS, difference: Difference | None = None
) -> None:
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
    elif top and _log.isEnabledFor(logging.INFO):
        for line in term_listing(result, top, most_lists=3).splitlines():
            _log.info("%s", line)
    if totals["alignments"]:
        found = counted(totals["equivalents"], "equivalent"), counted(totals["alignments"], "aligned passage")
        _log.info("%s from %s.", *found)
    if warning := size_warning(result.run["settings"]["method"], totals["words"]):
        _log.warning("%s", warning)
    warned = result.columns("documents", WARNING_COLUMNS)
    if difference:  # A nightly run tells only of what is new.
        warned = warned.filter(pc.is_in(warned["document"], difference.added["document"].unique()))
    warn_of_documents(warned)
    warn_of_set_aside(difference.set_aside if difference else result.columns("set_aside", SET_ASIDE_COLUMNS))
    warn_of_rejected(result.rejected, difference.rejected if difference else ())
