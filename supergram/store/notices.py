"""Warns of what a run did not count, so that no document vanishes without a word."""

import logging
from collections.abc import Sequence
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from supergram.model.rejection import Rejection

SET_ASIDE_COLUMNS = ["document", "offset", "reason"]
WARNING_COLUMNS = ["document", "source", "warning"]

_log = logging.getLogger(__name__)
_SHOWN = 5


def warn_of_set_aside(rows: pa.Table) -> None:
    firsts = rows.filter(pc.equal(rows["offset"], 0)).sort_by("document")
    if len(firsts):
        _log.warning("%s set aside, listed in the `set_aside` table:", f"{len(firsts):,}")
    for row in firsts.slice(0, _SHOWN).to_pylist():
        _log.warning("  %(document)s: %(reason)s", row)


def warn_of_documents(rows: pa.Table) -> None:
    """From rows with WARNING_COLUMNS."""
    warned = rows.filter(rows["warning"].is_valid()).sort_by("document")
    for row in warned.slice(0, _SHOWN).to_pylist():
        _log.warning("%s: %s", _with_its_file(row), row["warning"])
    if len(warned) > _SHOWN:
        _log.warning("And %s more, in the column `warning` of `documents`.", f"{len(warned) - _SHOWN:,}")


def _with_its_file(row: dict[str, str]) -> str:
    name, source = row["document"], row["source"]
    return name if not source or source.replace("\\", "/").endswith(name) else f"{source}, {name}"


def warn_of_rejected(rejected: pa.Table, new: Sequence[Rejection] = ()) -> None:
    """Those that are `new` come first."""
    if len(rejected):
        _log.warning("%s rejected, listed in the `rejected` table:", f"{len(rejected):,}")
    others = (Rejection(**row) for row in rejected.slice(0, _SHOWN).to_pylist())
    for rejection in islice(dict.fromkeys(chain(new, others)), _SHOWN):
        _log.warning("  %s: %s", *rejection)
