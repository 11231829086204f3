"""How much of one text is in another, whatever the layout of each."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from supergram.arrays.strings import hash_strings
from supergram.language.tokens.scanner import Tokens

# The sorted hashes of a text's runs of words, as far as a limit, and then that limit.
Sketch = NDArray[np.uint32]

_RUN_WORDS = 4
_NO_LIMIT = np.iinfo(np.uint32).max
_LOWEST_LIMIT = _NO_LIMIT // 16  # A long text keeps one run in 16,
_FEWEST_RUNS = 256  # and a short one this many.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_KEPT_SHARE = 0.2


def is_remnant(characters: int, of: int) -> bool:
    """Whether a text is too short to take another's place, as an error page or a cut file is."""
    return characters < _KEPT_SHARE * of


def sketches_of(tokens: Tokens, written: pa.StringArray) -> Iterator[Sketch]:
    """One for each text that was scanned. Case, punctuation and spacing do not matter."""
    bare = pc.replace_substring_regex(pc.utf8_lower(written), r"[^\pL\pN]+", "")
    hashes, is_word = hash_strings(bare), pc.binary_length(bare).to_numpy() > 0
    for first, stop in zip(tokens.bounds, tokens.bounds[1:], strict=False):
        forms = tokens.forms[first:stop]
        runs = words = hashes[forms[is_word[forms]]]
        for _ in range(_RUN_WORDS - 1):
            runs = words + np.append(np.uint64(0), runs[:-1] * _MIXER)[: len(words)]
        yield _sketch((runs >> np.uint64(32)).astype(np.uint32))


def _sketch(runs: NDArray[np.uint32]) -> Sketch:
    limit, kept = _LOWEST_LIMIT, np.unique(runs[runs < _LOWEST_LIMIT])
    if len(kept) < _FEWEST_RUNS:
        every = np.unique(runs)
        limit, kept = every[_FEWEST_RUNS] if len(every) > _FEWEST_RUNS else _NO_LIMIT, every[:_FEWEST_RUNS]
    return np.append(kept, np.uint32(limit))


def joined(sketches: Sequence[Sketch]) -> Sketch:
    """The sketch of several texts as one."""
    if len(sketches) == 1:
        return sketches[0]
    limit = min(sketch[-1] for sketch in sketches)
    return np.append(np.unique(np.concatenate([sketch[sketch < limit] for sketch in sketches])), limit)


def share_within(part: Sketch, whole: Sketch, fewest_runs: int = 1) -> float | None:
    """The share of one text's runs that the other has too. None if there are too few to tell."""
    runs = part[part < min(part[-1], whole[-1])]
    if len(runs) < fewest_runs:
        return None
    return float(np.mean(whole[np.searchsorted(whole, runs)] == runs))
