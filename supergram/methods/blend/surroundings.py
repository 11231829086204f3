"""Counts each term exactly, with what stands around its occurrences."""

from collections.abc import Iterator

import numpy as np

from supergram.arrays.kernel import kernel
from supergram.arrays.types import Bytes, Counts, Indices, Keys, Mask
from supergram.counting.roles import CONTENT
from supergram.counting.sums import CountColumns
from supergram.counting.tally import Tally
from supergram.counting.windows import Content
from supergram.counting.word_values import among
from supergram.language.tokens.scanner import AFTER_SPACE, STARTS_LINE, STARTS_SENTENCE
from supergram.language.tokens.vocabulary import LABEL, NUMBER, SYMBOL, WORD
from supergram.methods.blend import forms
from supergram.methods.blend.forms import has

# Each counts occurrences. "Whole" ones are extended by no word on either side.
FLAGS = (
    "whole",
    "starts_sentence",
    "capital_first",
    "after_determiner",
    "before_determiner",
    "before_preposition",
    "before_symbol",
    "before_number",
    "before_conjunction",
    "after_content",
    "before_content",
    "after_quote",
    "after_other_stop_word",
    "ends_line",
    "fills_line",
    "in_address",
)
# 64 bits, of which each neighbour's hash sets one.
VARIETIES = ("left_neighbours", "right_neighbours")

_WHOLE, _STARTS_SENTENCE, _ENDS_LINE, _FILLS_LINE, _IN_ADDRESS = (
    1 << FLAGS.index(name) for name in ("whole", "starts_sentence", "ends_line", "fills_line", "in_address")
)
_QUOTES = tuple('"“„«»‘‚')
_ADDRESS_MARKS = tuple(".@_")  # With no space, as in "www.example.org".
_WIDTH = len(FLAGS)


class CountSurroundings(CountColumns):
    sums = ("frequency", "documents", *FLAGS)
    unions = VARIETIES

    def scan(self, content: Content) -> Iterator[tuple[int, Tally]]:
        matches, tokens = self.counted.new_matches(content), content.segment.tokens
        present = matches.present
        _, firsts, lasts = matches.in_tokens(content)
        table, left, right = _tabulate(
            present.groups, len(present.rows), firsts, lasts, tokens.forms, tokens.flags, *_by_form(content)
        )
        values = *matches.counts(content.parts.take(matches.firsts)), *table.reshape(-1, _WIDTH).T
        sums, unions = (
            dict(zip(self.sums, values, strict=True)),
            dict(zip(VARIETIES, (left, right), strict=True)),
        )
        tally = Tally(self.counted.tally.keys.take(present.rows), sums, {}, content.segment.owner, unions)
        return tally.shards(self.counted.lists.shard_count)


def _by_form(content: Content) -> tuple[Indices, Indices, Indices, Keys]:
    """The FLAGS that a form sets as a term's first word, just before it and just after it; and its bit."""
    vocabulary, traits = content.segment.vocabulary, content.segment.view.traits
    is_content, shapes = content.form_roles == CONTENT, vocabulary.shapes
    is_link = has(traits, forms.DETERMINER | forms.PREPOSITION | forms.CONJUNCTION)
    is_address_mark = among(vocabulary, _ADDRESS_MARKS)
    before = _bits(
        whole=has(traits, forms.EXTENDS_LEFT) & is_content,
        after_determiner=has(traits, forms.DETERMINER),
        after_content=is_content,
        after_quote=among(vocabulary, _QUOTES),
        after_other_stop_word=(shapes == WORD) & ~is_content & ~is_link,
        in_address=is_address_mark,
    )
    after = _bits(
        whole=has(traits, forms.EXTENDS_RIGHT) & is_content,
        before_determiner=has(traits, forms.DETERMINER),
        before_preposition=has(traits, forms.PREPOSITION),
        before_conjunction=has(traits, forms.CONJUNCTION),
        before_content=is_content,
        in_address=is_address_mark,
        before_symbol=shapes == SYMBOL,
        before_number=(shapes == NUMBER) | (shapes == LABEL),
    )
    return (
        _bits(capital_first=vocabulary.capitalised()),
        before,
        after,
        np.uint64(1) << (content.form_keys >> np.uint64(58)),
    )


def _bits(**masks: Mask) -> Indices:
    return np.bitwise_or.reduce(
        [mask.astype(np.int32) << np.int32(FLAGS.index(name)) for name, mask in masks.items()]
    )


@kernel
def _tabulate(
    groups: Indices,
    group_count: int,
    firsts: Indices,
    lasts: Indices,
    token_forms: Indices,
    token_flags: Bytes,
    as_first: Indices,
    as_before: Indices,
    as_after: Indices,
    neighbour_bits: Keys,
) -> tuple[Counts, Keys, Keys]:
    """For each group of matches, from first to last token: its FLAGS, and its VARIETIES."""
    table = np.zeros(group_count * _WIDTH, np.int64)
    left, right = np.zeros(group_count, np.uint64), np.zeros(group_count, np.uint64)
    line_edge = np.uint64(1)
    for match in range(len(groups)):
        group, first, following = (
            np.uint32(groups[match]),
            np.uint32(firsts[match]),
            np.uint32(lasts[match] + 1),
        )
        bits = (
            _STARTS_SENTENCE
            if token_flags[first] & STARTS_SENTENCE
            else as_first[np.uint32(token_forms[first])]
        )
        if token_flags[first] & STARTS_LINE:
            left[group] |= line_edge
        else:
            before = np.uint32(token_forms[np.uint32(first - 1)])
            bits |= as_before[before] & ~(_IN_ADDRESS * (token_flags[first] & AFTER_SPACE != 0))
            left[group] |= neighbour_bits[before]
        if following == len(token_forms) or token_flags[following] & STARTS_LINE:
            right[group] |= line_edge
            bits |= _ENDS_LINE | _FILLS_LINE * (token_flags[first] & STARTS_LINE != 0)
        else:
            after = np.uint32(token_forms[following])
            is_last = following + 1 == len(token_forms) or token_flags[following + 1] & AFTER_SPACE != 0
            bits |= as_after[after] & ~(_IN_ADDRESS * is_last)
            right[group] |= neighbour_bits[after]
        # A neighbour sets the first bit when it extends the term, so that bit is flipped.
        bits ^= _WHOLE
        for column in range(_WIDTH):
            table[np.uint64(group * _WIDTH + column)] += (bits >> column) & 1
    return table, left, right
