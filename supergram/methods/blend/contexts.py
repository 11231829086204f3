"""Counts each candidate exactly, with what stands around its occurrences."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow.compute as pc

from supergram.arrays.kernel import kernel
from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.counting.passes import Findings
from supergram.counting.roles import CONTENT
from supergram.counting.sums import AddColumns
from supergram.counting.tally import Tally
from supergram.counting.windows import Content
from supergram.methods.blend import forms
from supergram.methods.blend.forms import has, traits_of
from supergram.tokens.scanner import STARTS_SENTENCE
from supergram.tokens.vocabulary import LABEL, NUMBER, SYMBOL

# Each counts occurrences. Those of LEFT are decided at the first word, those of RIGHT at the last.
LEFT = (
    "after_word",
    "capital_first",
    "starts_line",
    "starts_sentence",
    "after_determiner",
    "after_verb_cue",
    "after_preposition",
)
RIGHT = (
    "before_word",
    "capital_last",
    "ends_line",
    "before_number",
    "before_determiner",
    "before_symbol",
    "before_preposition",
)
# The first of LEFT and RIGHT together.
BOTH = ("whole", "capitals", "heading")
FLAGS = LEFT + RIGHT + BOTH
COUNTS = ("frequency", "documents", "passages")
# 64 bits, with one set by each neighbour's hash. Tallies join them with OR.
VARIETIES = ("left_neighbours", "right_neighbours")

_PASSAGE_TOKENS = 256
_SIDE, _JOINT, _WIDTH = len(LEFT), len(BOTH), len(FLAGS) + len(COUNTS)


class CountContexts(AddColumns):
    def columns(self, findings: Findings) -> Iterable[str]:
        return COUNTS + FLAGS + VARIETIES

    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Tally]]:
        matches = findings.matches(content)
        # An entry's forms may differ in length, and documents are counted in the order of the text.
        matches = matches.take(np.argsort(matches.firsts, kind="stable"))
        present = KeyIndex(matches.rows.astype(np.uint64))
        passages = (content.tokens - content.segment.tokens.bounds[content.parts]) // np.int32(
            _PASSAGE_TOKENS
        )
        table, left, right = _tabulate(
            present.groups,
            len(present),
            matches.firsts,
            matches.lasts,
            content.parts,
            passages,
            *_sides(content),
        )
        sums = dict(zip(COUNTS + FLAGS, table.reshape(-1, _WIDTH).T, strict=True)) | dict(
            zip(VARIETIES, (left, right), strict=True)
        )
        return Tally(findings.candidates.keys[present.distinct], sums, {}, content.segment.owner).shards(
            findings.shard_count
        )


def _sides(content: Content) -> tuple[Indices, Indices, Keys, Keys]:
    """For each position: the bits of LEFT and of RIGHT, and the key of the token on each side."""
    segment, tokens = content.segment, content.tokens
    vocabulary, flags = segment.vocabulary, segment.tokens.flags
    traits, shapes, is_content = (
        traits_of(vocabulary, segment.language),
        vocabulary.shapes,
        content.form_roles == CONTENT,
    )
    as_left = {
        "after_word": has(traits, forms.EXTENDS_LEFT) & is_content,
        "after_determiner": has(traits, forms.DETERMINER),
        "after_verb_cue": has(traits, forms.VERB_CUE),
        "after_preposition": has(traits, forms.PREPOSITION),
    }
    as_right = {
        "before_word": has(traits, forms.EXTENDS_RIGHT) & is_content,
        "before_number": (shapes == NUMBER) | (shapes == LABEL),
        "before_determiner": has(traits, forms.DETERMINER),
        "before_symbol": shapes == SYMBOL,
        "before_preposition": has(traits, forms.PREPOSITION),
    }
    before, after = segment.previous_forms(tokens), segment.next_forms(tokens)
    starts_sentence = flags[tokens] & STARTS_SENTENCE > 0
    first_letters = pc.utf8_slice_codeunits(vocabulary.written, 0, 1)
    is_capital = (
        pc.utf8_is_upper(first_letters).to_numpy(zero_copy_only=False)[segment.tokens.forms[tokens]]
        & ~starts_sentence
    )
    left = (
        _bits(as_left, LEFT, "starts_line")[before]
        | _bit(is_capital, LEFT, "capital_first")
        | _bit(starts_sentence, LEFT, "starts_sentence")
    )
    right = _bits(as_right, RIGHT, "ends_line")[after] | _bit(is_capital, RIGHT, "capital_last")
    keys = np.append(content.form_keys, np.uint64(0))
    return left, right, keys[before], keys[after]


def _bit(mask: Mask, names: tuple[str, ...], name: str) -> Indices:
    return mask.astype(np.int32) << np.int32(names.index(name))


def _bits(masks: dict[str, Mask], names: tuple[str, ...], at_edge: str) -> Indices:
    """For each form, and last for the edge of a line."""
    by_form = np.bitwise_or.reduce([_bit(mask, names, name) for name, mask in masks.items()])
    return np.append(by_form, np.int32(1 << names.index(at_edge)))


@kernel
def _tabulate(
    groups: Indices,
    group_count: int,
    firsts: Indices,
    lasts: Indices,
    parts: Indices,
    passages: Indices,
    left: Indices,
    right: Indices,
    left_keys: Keys,
    right_keys: Keys,
) -> tuple[Counts, Keys, Keys]:
    """For each group of matches: a row of COUNTS and FLAGS, and its VARIETIES. The rest is by position."""
    table = np.zeros(group_count * _WIDTH, np.int64)
    left_seen, right_seen = np.zeros(group_count, np.uint64), np.zeros(group_count, np.uint64)
    previous = np.zeros(group_count, np.int64)
    for match in range(len(groups)):
        group, first, last = groups[match], firsts[match], lasts[match]
        row = table[group * _WIDTH : (group + 1) * _WIDTH]
        is_new_document = (row[0] == 0) | (parts[first] != parts[previous[group]])
        row[0] += 1
        row[1] += is_new_document
        row[2] += is_new_document | (passages[first] != passages[previous[group]])
        previous[group] = first
        # "whole" holds where neither side has its first bit, and the others where both have theirs.
        both = ((left[first] & right[last] & 6) | (~(left[first] | right[last]) & 1)) << (2 * _SIDE)
        bits = left[first] | (right[last] << _SIDE) | both
        for flag in range(2 * _SIDE + _JOINT):
            row[3 + flag] += (bits >> flag) & 1
        left_seen[group] |= np.uint64(1) << (left_keys[first] >> np.uint64(58))
        right_seen[group] |= np.uint64(1) << (right_keys[last] >> np.uint64(58))
    return table, left_seen, right_seen
