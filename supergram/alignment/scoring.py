"""How likely each of a term's candidates is to be its equivalent.

The weights are rounded from a conditional logit on half of the pairs that Canada's drafters gave.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from supergram.alignment.ballot import Candidates, PassageCounts
from supergram.alignment.listed_terms import Language
from supergram.alignment.side import Side
from supergram.arrays.keys import ABSENT
from supergram.arrays.ranges import bounds_of
from supergram.arrays.types import Counts, Mask, Scores
from supergram.counting.word_values import in_word_class
from supergram.language.data import grammar
from supergram.methods.term_columns import are_nouns

_DOUBT = 0.5  # occurrences that are taken to vote for nothing
_FLOOR = 0.02


class Signals(NamedTuple):
    votes: Scores  # The log of its share of all votes,
    lenient_votes: Scores  # and of those at the lowest toll
    exclusive: Scores  # The share of its passages that hold the term
    dice: Scores
    standing: Scores  # Its place in its own language's list, from 1 for the first to 0 for none
    is_accepted: Mask
    unlike_length: Scores
    is_like_word: Mask  # Both are nouns, or neither is.
    unlike_joints: Mask  # Only one has "and" or "or" in it.


_WEIGHTS = np.array([0.7, 0.65, 2.0, 0.5, 2.6, 0.4, -1.5, 0.95, -1.2])


def scores_of(
    candidates: Candidates,
    voters: Counts,
    counts: PassageCounts,
    ours: Language,
    theirs: Language,
    sides: tuple[Side, Side],
    ratio: float,
) -> Scores:
    """Each one's share of its term's odds, times the trust that the best of them has earned.

    `voters` are by term, and `ratio` is that of their text's length to ours.
    """
    terms, (side, other) = candidates.terms, sides
    shares = candidates.weights / (voters[terms, None] + _DOUBT)
    listed, texts = theirs.rows(candidates.keys), ours.terms["term"]
    lengths = other.ends(candidates.stops) - other.starts(candidates.firsts)
    is_noun = pc.equal(ours.terms["part_of_speech"], "noun").to_numpy()[terms]
    has_joint = pc.match_substring_regex(
        texts, f" (?:{'|'.join(grammar(side.language, 'conjunctions').split())}) "
    )
    joints = [in_word_class(one.vocabulary, other.language, "conjunctions") for one in other.segments]
    signals = Signals(
        np.log(shares.mean(axis=1) + _FLOOR),
        np.log(shares[:, 0] + _FLOOR),
        counts.both / (counts.theirs + 1),
        2 * counts.both / (counts.ours + counts.theirs),
        np.where(listed == ABSENT, 0, 1 - listed / max(len(theirs.terms), 1)),
        theirs.is_wanted[listed],
        np.abs(np.log(lengths / ratio / pc.utf8_length(texts).to_numpy()[terms])),
        _holds(candidates, other, list(map(are_nouns, other.segments))) == is_noun,
        _holds(candidates, other, joints) != has_joint.to_numpy()[terms],
    )
    odds = np.exp((np.array(signals) * _WEIGHTS[:, None]).sum(axis=0))
    odds /= np.bincount(terms, odds)[terms]
    trust = np.sqrt(shares.mean(axis=1) * np.maximum(signals.dice, signals.exclusive) ** 0.5)
    return odds * np.bincount(terms, odds * trust)[terms]


def _holds(candidates: Candidates, other: Side, marked: list[Mask]) -> Mask:
    """Whether each has one of the forms that are marked, segment by segment."""
    before = bounds_of(np.concatenate(marked).take(other.forms))
    return before[candidates.stops] > before[candidates.firsts]
