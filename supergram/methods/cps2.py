"""CPS² for 2- to 4-grams, merged with supergrams ranked by frequency."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import take_strings
from supergram.arrays.types import Mask
from supergram.counting.ngrams import CountNgrams
from supergram.counting.passes import Step
from supergram.counting.sieve import SieveNgrams
from supergram.counting.spelling import SpellCandidates
from supergram.counting.supergrams import LONGEST_NGRAM, RebuildSupergrams
from supergram.methods.candidates import Candidates
from supergram.methods.measures.cps2_formulas import (
    c_value,
    cps2,
    pointwise_mutual_information,
    stop_word_fraction,
)
from supergram.methods.method import KINDS, Columns, Method


class Cps2(Method):
    @property
    def steps(self) -> Sequence[Step]:
        return (
            SieveNgrams(LONGEST_NGRAM),
            CountNgrams(2, LONGEST_NGRAM),
            RebuildSupergrams(),
            SpellCandidates(),
        )

    def score(self, candidates: Candidates) -> Columns:
        frequency, lengths = candidates.frequency, candidates.lengths
        is_chain, too_long = candidates.tally["chains"] > 0, lengths > LONGEST_NGRAM
        nested, hosts = candidates.nesting
        in_ngram = ~too_long[hosts]
        c_values = c_value(frequency, lengths, nested[in_ngram], hosts[in_ngram])
        pmi = pointwise_mutual_information(frequency, lengths, candidates.log_product, candidates.total_words)
        swf = stop_word_fraction(lengths, candidates.all_words)
        scores = cps2(c_values, pmi, swf, frequency, lengths)
        listed = stands_outside_chains(candidates, is_chain)
        return {
            "listed": listed,
            "kind": take_strings(KINDS, is_chain.astype(np.int32) + 1),
            "score": np.where(is_chain, frequency / frequency[is_chain & listed].max(initial=1), scores),
            "c_value": pa.array(c_values, mask=too_long),
            "pmi": pa.array(pmi, mask=too_long),
            "swf": swf,
            "cps2": pa.array(scores, mask=too_long),
        }


def stands_outside_chains(candidates: Candidates, is_chain: Mask) -> Mask:
    """Whether a row's count, less that of the most frequent longer chain around it, reaches the threshold."""
    nested, hosts = candidates.nesting
    in_chain = is_chain[hosts]
    absorbed = np.zeros(len(candidates), np.int64)
    np.maximum.at(absorbed, nested[in_chain], candidates.frequency[hosts[in_chain]])
    return candidates.frequency - absorbed >= candidates.findings.threshold
