"""Splits what only looks like one word, by the rules of its language: "I'll", "bank's", "means–any"."""

import re
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.kernel import kernel
from supergram.arrays.ranges import bounds_of
from supergram.arrays.strings import python_strings
from supergram.arrays.types import Bytes, Indices, Mask
from supergram.language import data as languages
from supergram.language.tokens.characters import APOSTROPHE, kinds_in
from supergram.language.tokens.normal_forms import APOSTROPHES, DASHES, INVISIBLES, normalise
from supergram.language.tokens.scanner import Tokens
from supergram.language.tokens.vocabulary import Vocabulary, describe, normalise_all

_KEEP = "*"
_APOSTROPHE = re.compile(f"([{APOSTROPHES}])")


def split_contractions(tokens: Tokens, written: pa.StringArray, language: str) -> tuple[Tokens, Vocabulary]:
    """Replace each such token by its pieces, which join the vocabulary as new forms."""
    words = normalise_all(written)
    kinds, first_kinds = kinds_in(words)
    contracted = np.flatnonzero((kinds & ~first_kinds & APOSTROPHE > 0) | _is_fused(written, words, language))
    if not len(contracted):
        return tokens, describe(written, words)
    splits = [_pieces(form, language) for form in python_strings(written, contracted)]
    piece_counts = np.zeros(len(written), np.int32)
    piece_counts[contracted] = [len(pieces) for pieces in splits]
    offsets = [at for pieces in splits for at in accumulate((len(p) for p, _ in pieces[:-1]), initial=0)]
    piece_forms, piece_words = zip(*(piece for pieces in splits for piece in pieces), strict=True)
    split = _split(*tokens, bounds_of(piece_counts), np.array(offsets, np.int32))
    return Tokens(*split), describe(
        pa.concat_arrays([written, pa.array(piece_forms, pa.string())]),
        pa.concat_arrays([words, pa.array(piece_words, pa.string())]),
    )


@cache
def _pause(language: str) -> str:
    """A dash before a determiner is punctuation, even with no spaces: "a silo means–any store"."""
    determiners = "|".join(map(re.escape, languages.grammar(language, "determiners").split()))
    return f"([{DASHES}])({determiners})$" if determiners else ""


def _is_fused(written: pa.StringArray, words: pa.StringArray, language: str) -> Mask:
    is_fused = np.zeros(len(written), bool)
    for forms, pattern in ((written, _pause(language)), (words, languages.grammar(language, "clitics"))):
        if pattern:
            is_fused |= pc.match_substring_regex(forms, pattern).to_numpy(zero_copy_only=False)
    return is_fused


@lru_cache(maxsize=1 << 16)
def _pieces(form: str, language: str) -> tuple[tuple[str, str], ...]:
    """Each token of the form: as written, and the word that it stands for."""
    if form.startswith("("):
        return (("(", "("), *_pieces(form[1:-1], language), (")", ")"))
    if _pause(language) and (pause := re.search(_pause(language), form)):
        return (*_pieces(form[: pause.start()], language), *((piece, piece) for piece in pause.groups()))
    clitics = languages.grammar(language, "clitics")
    if clitics and (clitic := re.match(clitics, form, re.IGNORECASE)) and (rest := form[clitic.end() :]):
        return ((clitic[0], normalise(clitic[0])), *_pieces(rest, language))  # The Maltese "tad-data"
    # Matched with one character for each that is written, so that the groups give offsets.
    visible = [at for at, character in enumerate(form) if character not in INVISIBLES]
    comparable = "".join(normalise(form[at])[0] for at in visible)
    for pattern, *meanings in languages.table(language, "contractions.tsv"):
        if match := re.fullmatch(pattern, comparable):
            if meanings == [_KEEP]:  # One token, apostrophe and all: "aujourd'hui".
                return ((form, normalise(form)),)
            cuts = [visible[match.start(group + 1)] for group in range(len(meanings))]
            pieces = [form[start:stop] for start, stop in zip(cuts, [*cuts[1:], len(form)], strict=True)]
            return tuple(
                token
                for piece, meaning in zip(pieces, meanings, strict=True)
                for token in (_pieces(piece, language) if meaning == _KEEP else [(piece, meaning)])
            )
    return tuple((piece, normalise(piece)) for piece in _APOSTROPHE.split(form))


@kernel
def _split(
    forms: Indices,
    starts: Indices,
    flags: Bytes,
    bounds: Indices,
    piece_bounds: Indices,
    piece_offsets: Indices,
) -> tuple[Indices, Indices, Bytes, Indices]:
    """`piece_bounds` gives each form's pieces, if any. Piece i is the new form `form_count + i`."""
    form_count = len(piece_bounds) - 1
    size = 0
    for form in forms:
        size += max(1, piece_bounds[np.uint32(form + 1)] - piece_bounds[np.uint32(form)])
    new_forms, new_starts = np.empty(size, np.int32), np.empty(size, np.int32)
    new_flags, new_bounds = np.empty(size, np.uint8), np.zeros(len(bounds), np.int32)
    count, one = np.uint64(0), np.uint64(1)
    for row in range(len(bounds) - 1):
        for token in range(np.uint32(bounds[row]), np.uint32(bounds[row + 1])):
            form = forms[token]
            first, last = piece_bounds[np.uint32(form)], piece_bounds[np.uint32(form + 1)]
            new_forms[count], new_starts[count], new_flags[count] = form, starts[token], flags[token]
            if first == last:
                count += one
                continue
            for piece in range(first, last):
                new_forms[count] = form_count + piece
                new_starts[count] = starts[token] + piece_offsets[piece]
                new_flags[count] = flags[token] if piece == first else 0
                count += one
        new_bounds[row + 1] = count
    return new_forms, new_starts, new_flags, new_bounds
