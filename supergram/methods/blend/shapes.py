"""Which runs of words could be noun phrases.

A short phrase with the commonest links is a candidate wherever it stands. Any other shape is one only where
it stands whole, and it must do so again: the corpus, and no list, says that it is fixed.
"""

import numpy as np

from supergram.arrays.kernel import kernel
from supergram.arrays.types import Bytes, Indices, Keys, Mask
from supergram.counting.windows import Content, Spans
from supergram.methods.blend.forms import (
    CONJUNCTION,
    DETERMINER,
    EXTENDS_LEFT,
    EXTENDS_RIGHT,
    INFINITIVE_LINK,
    INNER_WORD,
    LINK,
    MAY_CLOSE,
    MAY_OPEN,
    PARTICIPLE,
    PREPOSITION,
    RELATIVE,
    SMALL_NUMBER,
    STRUCTURE,
    VERB,
    has,
)

_LONGEST_SEEN_ONCE = 3
_MOST_STOP_WORDS = 4  # in a row

# What it takes to go on to a word from the one before it. Each holds for the rest of the phrase.
_UNUSUAL = 1
_OPENS_CLAUSE = 2
_NEEDS_CLAUSE = 4
_BARRED = 8
_ADJOINS = 16
_HAS_PREPOSITION = 32
_NEEDS_PREPOSITION = 64  # "and of" repeats an earlier "of".


def single_words(content: Content) -> Spans:
    """All but finite verbs."""
    positions = np.flatnonzero(~has(content.segment.view.traits, VERB).take(content.forms))
    return Spans(positions.astype(np.int32), np.ones(len(positions), np.uint8), content.keys.take(positions))


def noun_phrases(content: Content, longest: int) -> tuple[Spans, Mask]:
    """Those of two content words or more, and which of them must recur."""
    traits = content.segment.view.traits.astype(np.int32)
    joints = _joints(content.tokens, content.scales, content.segment.tokens.forms, traits)
    positions, lengths, keys, must_recur = _phrases(
        longest, traits.take(content.forms), joints, content.keys, content.links, content.scales
    )
    return Spans(positions, lengths, keys), must_recur


@kernel
def _joints(tokens: Indices, scales: Keys, forms: Indices, traits: Indices) -> Bytes:
    """For each position, and one past the last, how it is joined to the one before."""
    joints = np.full(len(tokens) + 1, _BARRED, np.uint8)
    for position in range(1, len(tokens)):
        before, own = np.uint32(tokens[position - 1]), np.uint32(tokens[position])
        if scales[position] == 0 or own - before > _MOST_STOP_WORDS + 1:
            continue
        left, right = traits[np.uint32(forms[before])], traits[np.uint32(forms[own])]
        joint, previous = _ADJOINS * (own - before == 1), 0
        for token in range(before + 1, own):
            stop = traits[np.uint32(forms[np.uint32(token)])]
            if stop & RELATIVE and left & MAY_CLOSE:
                # "Of that" only points, and a clause after "to which" is too long for a term.
                joint |= _BARRED if previous else _OPENS_CLAUSE
            elif not stop & (LINK | PREPOSITION | DETERMINER | CONJUNCTION | INNER_WORD):
                # "to be"
                joint |= _OPENS_CLAUSE if previous & INFINITIVE_LINK and stop & VERB else _NEEDS_CLAUSE
            elif stop & (DETERMINER | PREPOSITION) == DETERMINER and not previous:
                joint |= _UNUSUAL if left & PARTICIPLE else _NEEDS_CLAUSE  # It opens an object.
            if stop & PREPOSITION:
                joint |= _NEEDS_PREPOSITION if previous & CONJUNCTION else _HAS_PREPOSITION
            joint |= _UNUSUAL * (stop & LINK == 0)
            previous = stop | LINK
        if right & VERB:
            joint |= _UNUSUAL | (_OPENS_CLAUSE if previous & INFINITIVE_LINK else _NEEDS_CLAUSE)
        # A number belongs to a term only as that of "Tier 1" does.
        if right & SMALL_NUMBER and (previous or left & (MAY_OPEN | STRUCTURE) != MAY_OPEN):
            joint |= _BARRED
        joints[position] = joint
    return joints


@kernel
def _phrases(
    longest: int, traits: Indices, joints: Bytes, keys: Keys, links: Keys, scales: Keys
) -> tuple[Indices, Bytes, Keys, Mask]:
    room = len(keys) * (longest - 1)  # Memory is taken only as it is written.
    positions, lengths = np.empty(room, np.int32), np.empty(room, np.uint8)
    phrase_keys, must_recur = np.empty(room, np.uint64), np.empty(room, np.bool_)
    count = np.uint64(0)
    for first in range(len(keys)):
        if not traits[first] & MAY_OPEN:
            continue
        is_extended = joints[first] & _ADJOINS > 0 and traits[first - 1] & EXTENDS_LEFT > 0
        key, seen = keys[first], 0
        for last in range(first + 1, first + longest):
            joint = joints[np.uint32(last)]
            if joint & _BARRED or (seen & joint & _OPENS_CLAUSE):
                break
            if joint & _NEEDS_PREPOSITION and not seen & _HAS_PREPOSITION:
                break
            seen |= joint
            is_plain = last - first < _LONGEST_SEEN_ONCE and not seen & (_UNUSUAL | _OPENS_CLAUSE)
            if seen & (_NEEDS_CLAUSE | _OPENS_CLAUSE) == _NEEDS_CLAUSE or (is_extended and not is_plain):
                break
            key = key * scales[np.uint32(last)] + links[np.uint32(last)]
            closes = traits[np.uint32(last)] & (MAY_CLOSE | PARTICIPLE * (seen & _OPENS_CLAUSE > 0))
            goes_on = joints[last + 1] & _ADJOINS > 0 and traits[last + 1] & EXTENDS_RIGHT > 0
            if closes and (is_plain or not goes_on):
                positions[count], lengths[count], phrase_keys[count] = first, last - first + 1, key
                must_recur[count] = not is_plain
                count += np.uint64(1)
    return positions[:count], lengths[:count], phrase_keys[:count], must_recur[:count]
