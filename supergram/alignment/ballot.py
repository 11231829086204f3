"""From the votes to each term's few best translations."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.alignment.bitext import Passages
from supergram.alignment.side import Side
from supergram.alignment.votes import KINDS, Votes
from supergram.arrays.kernel import kernel
from supergram.arrays.keys import ABSENT, KeyIndex, slot_of
from supergram.arrays.ranges import bounds_of, places_in_runs, spread
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Bytes, Counts, Indices, Keys, Scores
from supergram.counting.roles import BREAK, CONTENT
from supergram.counting.windows import FACTOR
from supergram.language.tokens.scanner import STARTS_SENTENCE
from supergram.methods.headwords.choice import dictionary_forms
from supergram.methods.term_keys import chained

_MOST_FOR_A_TERM = 8
_LEAST_SHARE = 0.01
_LONGEST = 24  # tokens


class Candidates(NamedTuple):
    """For each: its term, the `key` of its words, its weight by kind of vote, and one run that has it."""

    terms: Indices
    keys: Keys
    weights: Scores
    firsts: Indices
    stops: Indices


class PassageCounts(NamedTuple):
    """For some terms, each with a key: the passages that hold the term, the key, and both."""

    ours: Counts
    theirs: Counts
    both: Counts


class Ballot:
    """The votes, each with the key of what it is for."""

    def __init__(self, votes: Votes, other: Side) -> None:
        self._votes, self._other = votes, other
        self._keys = self._chained(votes.firsts, votes.stops, other.keys, other.scales)

    def best(self) -> Candidates:
        """They come by term."""
        votes = self._votes
        distinct = KeyIndex(self._keys * FACTOR + votes.terms.astype(np.uint64))
        terms, keys = votes.terms[distinct.firsts], self._keys[distinct.firsts]
        weights = np.bincount(
            distinct.groups * KINDS + votes.kinds, votes.weights, len(distinct) * KINDS
        ).reshape(-1, KINDS)
        totals = weights.sum(axis=1)
        order = np.lexsort((keys, -totals, terms))
        order = order[places_in_runs(terms[order]) < _MOST_FOR_A_TERM]
        order = order[totals[order] >= _LEAST_SHARE * np.bincount(terms, totals)[terms[order]]]
        samples = distinct.firsts[order]
        return Candidates(
            terms[order], keys[order], weights[order], votes.firsts[samples], votes.stops[samples]
        )

    def headwords(self, keys: Keys) -> pa.StringArray:
        """From the forms that were voted for. Every key must have had a vote."""
        other, wanted = self._other, KeyIndex(keys)
        owners = wanted.find(self._keys)
        rows = np.flatnonzero(owners != ABSENT)
        firsts, stops, owners = self._votes.firsts[rows], self._votes.stops[rows], owners[rows]
        cased = hash_strings(other.written)
        forms = KeyIndex(self._chained(firsts, stops, cased, np.full(len(cased), FACTOR)))
        counts = {
            "frequency": np.bincount(forms.groups),
            "inside": forms.sum((other.flags[firsts] & STARTS_SENTENCE == 0).astype(np.int64)),
        }
        texts = other.texts(firsts[forms.firsts], stops[forms.firsts])
        return dictionary_forms(texts, owners[forms.firsts], counts, other.language).take(wanted.groups)

    def _chained(self, firsts: Indices, stops: Indices, keys: Keys, scales: Keys) -> Keys:
        return chained(
            self._other.forms[spread(firsts, stops - firsts)], bounds_of(stops - firsts), keys, scales
        )[0]


def passage_counts(
    terms: Indices, keys: Keys, found: Indices, owners: Indices, passages: Passages, other: Side
) -> PassageCounts:
    """`found` has the term of each occurrence, and `owners` its passage. Those ascend."""
    order = np.argsort(terms, kind="stable")
    wanted, size = KeyIndex(keys), max(terms.max(initial=0), found.max(initial=0)) + 1
    found_bounds = bounds_of(np.bincount(owners, minlength=len(passages.pairs)))
    rows = bounds_of(np.bincount(terms, minlength=size)), wanted.groups[order], wanted.slots
    text = passages.other_firsts, passages.other_stops, other.forms
    ours, theirs, both = _count(
        found_bounds, found, *rows, wanted.distinct, *text, other.keys, other.scales, other.roles
    )
    return PassageCounts(ours[terms], theirs[wanted.groups], both[np.argsort(order)])


@kernel
def _count(
    found_bounds: Indices,
    found_terms: Indices,
    row_bounds: Indices,
    row_keys: Indices,
    slots: Indices,
    keys: Keys,
    firsts: Indices,
    stops: Indices,
    forms: Indices,
    form_keys: Keys,
    form_scales: Keys,
    roles: Bytes,
) -> tuple[Counts, Counts, Counts]:
    """By term, by key and by row. `term_seen` and `key_seen` have the last passage that held each."""
    ours, term_seen = np.zeros(len(row_bounds), np.int64), np.full(len(row_bounds), -1, np.int32)
    theirs, key_seen = np.zeros(len(keys), np.int64), np.full(len(keys), -1, np.int32)
    both = np.zeros(len(row_keys), np.int64)
    for passage in range(len(firsts)):
        for first in range(firsts[passage], stops[passage]):
            key = np.uint64(0)
            for token in range(
                first, min(first + _LONGEST, stops[passage]) * (roles[forms[first]] == CONTENT)
            ):
                form = np.uint32(forms[np.uint32(token)])
                if roles[form] == BREAK:
                    break
                key = key * form_scales[form] + form_keys[form]
                if roles[form] != CONTENT:
                    continue
                number = slots[slot_of(slots, keys, key)]
                if number != ABSENT:
                    theirs[number] += key_seen[number] != passage
                    key_seen[number] = passage
        for term in found_terms[found_bounds[passage] : found_bounds[passage + 1]]:
            if term_seen[term] != passage:
                ours[term], term_seen[term] = ours[term] + 1, passage
                for row in range(row_bounds[term], row_bounds[term + 1]):
                    both[row] += key_seen[row_keys[row]] == passage
    return ours, theirs, both
