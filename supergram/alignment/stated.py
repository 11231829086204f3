"""The pairs of terms that the texts themselves state."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.alignment.bitext import Passages
from supergram.alignment.side import Side
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Counts, Indices, Mask
from supergram.methods.term_keys import keys_of_texts

_LABEL_TOKENS = 6
_LONGER, _SLACK = 3, 12  # A term that is far longer than the other was misread.


def stated_pairs(passages: Passages, side: Side, other: Side) -> tuple[pa.StringArray, pa.StringArray]:
    """A term in brackets after a definition, if the other side defines it. Else two aligned definitions."""
    ours, theirs = side.defined, other.defined
    their_keys = KeyIndex(keys_of_texts(theirs.terms, other.language))
    is_bracketed = their_keys.find(keys_of_texts(ours.translations, other.language)) != ABSENT
    # Where a definition has several names, the brackets do not say which is meant.
    is_bracketed &= np.diff(ours.starts, prepend=-1) != 0
    own, others = _aligned(*_places(passages, side), *_places(passages.flipped(), other))
    lengths = [pc.utf8_length(one.terms).to_numpy()[rows] for one, rows in ((ours, own), (theirs, others))]
    is_kept = ~is_bracketed[own] & (np.maximum(*lengths) <= _LONGER * np.minimum(*lengths) + _SLACK)
    terms = [ours.terms.filter(is_bracketed), ours.terms.take(own[is_kept])]
    translations = [ours.translations.filter(is_bracketed), theirs.terms.take(others[is_kept])]
    return pa.concat_arrays(terms), pa.concat_arrays(translations)


def _places(passages: Passages, side: Side) -> tuple[Indices, Mask]:
    """Each definition's passage or -1, and whether it opens that."""
    tokens = side.definition_tokens
    owners = passages.at(tokens)
    return owners, tokens - passages.firsts[owners] <= _LABEL_TOKENS


def _aligned(owners: Indices, opens: Mask, other_owners: Indices, other_opens: Mask) -> tuple[Counts, Counts]:
    """The definitions that open a passage, and then the others, each where the two sides have as many."""
    own, others = (
        np.where(places >= 0, 2 * places + flags, -1)
        for places, flags in ((owners, opens), (other_owners, other_opens))
    )
    size = max(own.max(initial=0), others.max(initial=0)) + 2
    is_even = np.bincount(own + 1, minlength=size) == np.bincount(others + 1, minlength=size)
    is_even[0] = False
    rows, other_rows = (
        order[is_even[one[order] + 1]] for one in (own, others) for order in [np.argsort(one, kind="stable")]
    )
    return rows, other_rows
