"""The equivalents that the review page offers for each term."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow.compute as pc

from supergram.store.tables import Tables
from supergram.termbase.exports.entries import Entry, Forms
from supergram.termbase.exports.parallel import examples_of

_MOST, _LEAST_SCORE, _WIDTH = 3, 0.1, 90


def translations_by_row(
    result: Tables, rows: dict[Entry, int], forms: Forms, quotes: bool
) -> dict[int, list[Any]]:
    """As `page/translations.js` reads them."""
    pairs = result.equivalents
    pairs = pairs.filter(
        (pc.field("rank") == 1) | ((pc.field("rank") <= _MOST) & (pc.field("score") >= _LEAST_SCORE))
    )
    owners = [
        forms.find(*own) for own in zip(pairs["language"].to_pylist(), pairs["term"].to_pylist(), strict=True)
    ]
    pairs = pairs.filter(np.array(list(map(bool, owners)), bool))
    examples = examples_of(result, pairs, _WIDTH) if quotes and len(pairs) else [None] * len(pairs)
    found = defaultdict(list)
    for pair, own, example in zip(pairs.to_pylist(), filter(None, owners), examples, strict=True):
        entry = next((one for one in own if one.term == pair["term"]), own[0])
        figures = round(pair["score"], 2), pair["together"], int(pair["accepted"])
        sides = [side[3:] for side in example or ()]
        found[rows[entry]].append([pair["other_language"], pair["equivalent"], *figures, sides])
    return dict(found)
