"""The tables of one pair of languages."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from supergram.alignment.ballot import Ballot, PassageCounts, passage_counts
from supergram.alignment.bitext import Passages
from supergram.alignment.documents import align
from supergram.alignment.listed_terms import Language
from supergram.alignment.pairing import Pair
from supergram.alignment.scoring import scores_of
from supergram.alignment.side import Side
from supergram.alignment.stated import stated_pairs
from supergram.alignment.votes import voters_among, votes_of
from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.ranges import places_in_runs
from supergram.counting.matches import Matches
from supergram.counting.windows import FACTOR
from supergram.methods.term_keys import keys_of_texts
from supergram.model.schemas import conform
from supergram.model.settings import Settings

_MOST_FOR_A_TERM = 5
_LEAST_SCORE, _ACCEPTED = 0.02, 0.62
_NEVER_FREE = 0.68  # Nothing shows which part of a longer term's equivalent is a part's own.


def bilingual_tables(
    ours: Language, theirs: Language, pairs: Sequence[Pair], settings: Settings
) -> Iterator[tuple[str, pa.Table]]:
    passages, side, other = align(ours.segments, theirs.segments, pairs, settings)
    if len(passages.pairs):
        yield "alignments", (aligned := passages.table(side, other))
        lengths = [
            np.sum(aligned[f"{name}end"].to_numpy() - aligned[f"{name}start"].to_numpy())
            for name in ("", "other_")
        ]
        yield "equivalents", _equivalents(ours, theirs, passages, side, other, lengths[1] / lengths[0])


def _equivalents(
    ours: Language, theirs: Language, passages: Passages, side: Side, other: Side, ratio: float
) -> pa.Table:
    found, owners = passages.holding(_wanted(ours, side))
    rows, stands_free = voters_among(found)
    voters = found.take(rows)
    ballot = Ballot(votes_of(voters, owners[rows], theirs.occurrences(other), passages, side, other), other)
    voted = ballot.best()
    named, translations = stated_pairs(passages, side, other)
    named_rows = ours.rows(keys_of_texts(named, side.language))
    translations = translations.filter(is_wanted := ours.is_wanted[named_rows])

    # One row for each term and key: those that had votes, and then those that are only stated.
    terms = np.append(voted.terms, named_rows[is_wanted])
    keys = np.append(voted.keys, keys_of_texts(translations, other.language))
    distinct, count = KeyIndex(keys * FACTOR + terms.astype(np.uint64)), len(voted.terms)
    terms, keys = terms[distinct.firsts], keys[distinct.firsts]
    stated = np.bincount(distinct.groups[count:], minlength=len(terms))
    counts = passage_counts(terms, keys, found.rows, owners, passages, other)
    scores = np.zeros(len(terms))
    own_counts = PassageCounts(*(column[:count] for column in counts))
    scores[:count] = scores_of(
        voted, np.bincount(voters.rows), own_counts, ours, theirs, (side, other), ratio
    )
    scores[:count] *= np.where(stands_free[voted.terms], 1, _NEVER_FREE)
    ranked = np.lexsort((keys, -scores, -stated, terms))
    scores[stated > 0], ranks = 1, places_in_runs(terms[ranked]) + 1
    is_kept = (ranks == 1) | ((ranks <= _MOST_FOR_A_TERM) & (scores[ranked] >= _LEAST_SCORE))
    ranked, ranks = ranked[is_kept], ranks[is_kept]

    # A listed term's own headword goes before the form that defines it, and that before one that is built.
    spellings, listed = np.empty(len(terms), object), theirs.rows(keys)
    built = ranked[(listed[ranked] == ABSENT) & (stated[ranked] == 0)]
    spellings[built] = ballot.headwords(keys[built]).to_pylist()
    for row, spelling in sorted(zip(distinct.groups[count:].tolist(), translations.to_pylist(), strict=True)):
        spellings[row] = spelling
    known = ranked[listed[ranked] != ABSENT]
    spellings[known] = theirs.terms["term"].take(listed[known]).to_pylist()
    columns = {
        "term": ours.terms["term"].take(terms[ranked]),
        "equivalent": pa.array(spellings[ranked], pa.string()),
        "rank": ranks,
        "score": np.round(scores[ranked], 4),
        "together": counts.both[ranked],
        "accepted": scores[ranked] >= _ACCEPTED,
    }
    return conform("equivalents", pa.table(columns), language=side.language, other_language=other.language)


def _wanted(language: Language, side: Side) -> Matches:
    found = language.occurrences(side)
    return found.take(language.is_wanted[found.rows])
