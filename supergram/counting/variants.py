"""Counts the spellings of each candidate, for methods that count several as one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.counting.passes import Findings, Pass
from supergram.counting.tally import Tally, concatenate, samples_at
from supergram.counting.windows import Content
from supergram.tokens.scanner import STARTS_SENTENCE


@dataclass(frozen=True)
class CountVariants(Pass):
    """Finds `variants`: a row for each spelling, with its candidate's `row` and its `frequency`.

    `inside` counts it where it does not start a sentence, which is where capitals mean something.
    """

    keep_case: bool = False

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Tally]]:
        segment = content.segment
        rows, firsts, lasts = findings.matches(content)
        keys = hash_strings(segment.vocabulary.cased()) if self.keep_case else segment.vocabulary.hashes
        spellings = KeyIndex(content.with_keys(keys).keys_between(firsts, lasts))
        is_inside = segment.tokens.flags[content.tokens[firsts]] & STARTS_SENTENCE == 0
        sums = {
            "frequency": np.bincount(spellings.groups, minlength=len(spellings)),
            "inside": spellings.sum(is_inside.astype(np.int64)),
        }
        one = spellings.firsts
        samples = samples_at(content, firsts[one], lasts[one] - firsts[one] + 1) | {"row": rows[one]}
        return Tally(spellings.distinct.copy(), sums, samples).shards(findings.shard_count)

    def conclude(self, shards: Iterable[tuple[int, Tally]], findings: Findings) -> Findings:
        return replace(findings, variants=concatenate([shard for _, shard in shards]))
