"""Which act, and which version of it, a document is."""

import re

import numpy as np
import pyarrow as pa

from supergram.settings import Settings
from supergram.tokens.detection import UNDETERMINED, detect
from supergram.tokens.scanner import scan

# Legislation as adopted is in sector 3, and its consolidated versions are in sector 0, with a date.
_CELEX = re.compile(r"(?:[03](?=\d{4}[A-Z]))?(?P<act>.+?)(?:-(?P<version>\d{8}))?$")


def acts_in(batch: pa.Table, settings: Settings) -> dict[str, pa.Array]:
    """Each row's `act`, with its `language` in it, and a `version` that sorts by age; or nulls."""
    found: dict[int, tuple[str, str]] = {}
    for row in np.flatnonzero(batch["celex"].is_valid().to_numpy()).tolist():
        if match := _CELEX.match(batch["celex"][row].as_py().upper()):
            found[row] = match["act"], match["version"] or ""
    if settings.id_pattern:
        pattern = re.compile(settings.id_pattern)
        for row, name in enumerate(batch["document"].to_pylist()):
            if match := pattern.search(name):
                found[row] = _act_and_version(match)
    if not found:
        return dict.fromkeys(("act", "version", "language"), pa.nulls(len(batch), pa.string()))
    acts, versions, languages = np.full((3, len(batch)), None, object)
    for (row, (act, version)), language in zip(
        found.items(), _languages(batch, list(found), settings), strict=True
    ):
        acts[row], versions[row], languages[row] = f"{act} {language}", version, language
    columns = {"act": acts, "version": versions, "language": languages}
    return {name: pa.array(column, pa.string()) for name, column in columns.items()}


def _act_and_version(match: re.Match[str]) -> tuple[str, str]:
    """From the groups `act` and `version`, or the first two. By default, the match and the whole id."""
    named, numbered = match.groupdict(), match.groups()
    act = named.get("act") or (numbered[0] if numbered and "version" not in named else None) or match[0]
    if "version" in named:
        version = named["version"] or ""
        act = named.get("act") or match[0].replace(version, "", 1)
    else:
        version = (numbered[1] or "") if len(numbered) > 1 else match.string
    return act, re.sub(r"\d+", lambda digits: digits[0].zfill(20), version)


def _languages(batch: pa.Table, rows: list[int], settings: Settings) -> list[str]:
    if settings.language:
        return [settings.language] * len(rows)
    if "text" not in batch.column_names:
        return batch["language"].take(rows).to_pylist()
    return [
        code or UNDETERMINED for code in detect(*scan(batch["text"].take(rows).combine_chunks())).languages
    ]
