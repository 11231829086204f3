"""CPS² for 2- to 4-grams, merged with supergrams ranked by frequency."""

import numpy as np
import pyarrow as pa

from supergram.arrays.ranges import highest_in_group
from supergram.arrays.strings import take_strings
from supergram.arrays.types import Mask
from supergram.counting.counted import Spelled
from supergram.counting.ngrams import CountNgrams
from supergram.counting.sieve import SieveNgrams
from supergram.counting.spelling import SpellCandidates
from supergram.counting.steps import Steps
from supergram.counting.supergrams import LONGEST_NGRAM, RebuildSupergrams
from supergram.methods.candidates import Candidates
from supergram.methods.measures.cps2_formulas import (
    c_value,
    cps2,
    pointwise_mutual_information,
    stop_word_fraction,
)
from supergram.methods.method import KINDS, Method, Ranking


class Cps2(Method):
    def plan(self, steps: Steps) -> Ranking:
        sieve = steps.scan(SieveNgrams, steps.lists, LONGEST_NGRAM)
        ngrams = steps.scan(CountNgrams, steps.lists, sieve, 2, LONGEST_NGRAM)
        with_chains = steps.scan(RebuildSupergrams, ngrams)
        return steps.derive(self._score, steps.scan(SpellCandidates, with_chains))

    def _score(self, spelled: Spelled) -> Ranking:
        candidates = self.candidates(spelled)
        frequency, lengths = candidates.frequency, candidates.lengths
        is_chain, too_long = candidates.tally["chains"] > 0, lengths > LONGEST_NGRAM
        nested, hosts = candidates.nesting
        in_ngram = ~too_long[hosts]
        c_values = c_value(frequency, lengths, nested[in_ngram], hosts[in_ngram])
        pmi = pointwise_mutual_information(frequency, lengths, candidates.log_product, candidates.total_words)
        swf = stop_word_fraction(lengths, candidates.all_words)
        scores = cps2(c_values, pmi, swf, frequency, candidates.peers)
        listed = stands_outside_chains(candidates, is_chain)
        commonest_chain = highest_in_group(
            np.where(is_chain & listed, frequency, 0), spelled.tally.lists, least=1
        )
        columns = {
            "listed": listed,
            "kind": take_strings(KINDS, is_chain.astype(np.int32) + 1),
            "score": np.where(is_chain, frequency / commonest_chain, scores),
            "c_value": pa.array(c_values, mask=too_long),
            "pmi": pa.array(pmi, mask=too_long),
            "swf": swf,
            "cps2": pa.array(scores, mask=too_long),
        }
        return self.rank(candidates, columns)


def stands_outside_chains(candidates: Candidates, is_chain: Mask) -> Mask:
    """Whether a row's count, less that of the most frequent longer chain around it, reaches the threshold."""
    nested, hosts = candidates.nesting
    in_chain = is_chain[hosts]
    absorbed = np.zeros(len(candidates), np.int64)
    np.maximum.at(absorbed, nested[in_chain], candidates.frequency[hosts[in_chain]])
    return candidates.frequency - absorbed >= candidates.threshold
