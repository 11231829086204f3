"""Which act, and which version of it, a document is."""

import re

import numpy as np
import pyarrow as pa

from supergram.corpus.likeness import sketches_of
from supergram.language.detection.passages import UNDETERMINED, detect
from supergram.language.tokens.scanner import scan
from supergram.legal.celex import Celex, parse_celex
from supergram.model.settings import Settings

_COLUMNS = {"act": pa.string(), "version": pa.string(), "language": pa.string()}
_COLUMNS |= {"sketch": pa.binary(), "may_be_another_act": pa.bool_()}


def names_acts(batch: pa.Table, settings: Settings) -> bool:
    return not settings.all_versions and bool(settings.id_pattern or batch["celex"].null_count < len(batch))


def acts_in(batch: pa.Table, settings: Settings) -> dict[str, pa.Array]:
    """Each row's `act`, with its `language` in it, a `version` that sorts by age, and a `sketch`."""
    if not (found := _acts_by_row(batch, settings) if names_acts(batch, settings) else {}):
        return {}
    scanned = scan(batch["text"].take(list(found)).combine_chunks())
    languages = [settings.language] * len(found) if settings.language else detect(*scanned).languages
    columns = np.full((len(_COLUMNS), len(batch)), None, object)
    for (row, named), code, sketch in zip(found.items(), languages, sketches_of(*scanned), strict=True):
        language = code or UNDETERMINED
        act = f"{named.act} {language}"
        columns[:, row] = np.array(
            [act, named.version, language, sketch.tobytes(), named.may_name_another_act], object
        )
    return {name: pa.array(column, _COLUMNS[name]) for name, column in zip(_COLUMNS, columns, strict=True)}


def _acts_by_row(batch: pa.Table, settings: Settings) -> dict[int, Celex]:
    found = {row: parse_celex(number) for row, number in enumerate(batch["celex"].to_pylist()) if number}
    if settings.id_pattern:
        pattern = re.compile(settings.id_pattern)
        for row, name in enumerate(batch["document"].to_pylist()):
            if match := pattern.search(name):
                found[row] = Celex(*_act_and_version(match))
    return found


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
