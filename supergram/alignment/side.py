"""One language's side of some parallel documents: its segments, end to end."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import bounds_of, spread
from supergram.arrays.strings import hash_strings, take_strings
from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.corpus.clues import Defined
from supergram.corpus.segment import Segment
from supergram.counting.roles import BREAK, CONTENT, STOP, roles_of
from supergram.language.tokens.scanner import AFTER_SPACE, STARTS_SENTENCE
from supergram.language.tokens.vocabulary import LETTER, NUMBER, NUMBERED
from supergram.methods.term_keys import singular_words, word_keys
from supergram.model.settings import Settings

# Words that open alike are one word to the aligner, since a rare word says little by itself.
_STEM_LETTERS = 9
_COGNATE_LETTERS = 4


class Side:
    """Tokens, forms and parts are numbered through all segments. A long text's pieces are in order.

    A *word* is a token that takes part in word alignment: neither a stop word nor a symbol.
    """

    def __init__(self, segments: Sequence[Segment], documents: Sequence[str], settings: Settings) -> None:
        self.language, self.documents = segments[0].language, pa.array(documents, pa.string())
        wanted = [one for one in segments if pc.any(pc.is_in(one.parts.documents, self.documents)).as_py()]
        self.segments = own = sorted(wanted, key=lambda one: (one.owner, one.parts.offsets[0]))
        self.token_bases = bounds_of(np.array([len(one.tokens.forms) for one in own]))
        self.part_bases = bounds_of(np.array([len(one.parts.offsets) for one in own]))
        form_bases = bounds_of(np.array([len(one.vocabulary.hashes) for one in own]))
        self.forms = np.concatenate([one.tokens.forms + at for one, at in zip(own, form_bases, strict=False)])
        self.flags = np.concatenate([one.tokens.flags for one in own])
        self._starts = np.concatenate([one.tokens.starts for one in own])
        bounds = [one.tokens.bounds[:-1] + at for one, at in zip(own, self.token_bases, strict=False)]
        self.part_bounds = np.concatenate([*bounds, self.token_bases[-1:]])
        self._offsets = np.concatenate([one.parts.offsets for one in own])

        self.written = pa.concat_arrays([one.vocabulary.cased() for one in own])
        self.lengths = np.concatenate([pc.utf8_length(one.vocabulary.written).to_numpy() for one in own])
        self.shapes = np.concatenate([one.vocabulary.shapes for one in own])
        self.capitalised = np.concatenate([one.vocabulary.capitalised() for one in own])
        self.singulars = pa.concat_arrays([singular_words(one) for one in own])
        self.keys, self.scales = word_keys(self.singulars)
        self.roles = np.concatenate([roles_of(one.vocabulary, self.language, settings) for one in own])
        self.roles[
            np.isin(self.shapes, (NUMBER, NUMBERED)) | ((self.shapes == LETTER) & (self.roles != STOP))
        ] = CONTENT

    @cached_property
    def parts_of_documents(self) -> tuple[Indices, Indices]:
        """The first and the last part of each of `documents`."""
        names = pa.concat_arrays([one.parts.documents for one in self.segments])
        firsts, lasts = (pc.index_in(self.documents, own).to_numpy() for own in (names, names[::-1]))
        return firsts, len(names) - 1 - lasts

    @cached_property
    def words(self) -> Indices:
        """The token of each."""
        return np.flatnonzero((self.roles == CONTENT).take(self.forms)).astype(np.int32)

    @cached_property
    def words_before(self) -> Indices:
        """For each token, and for the end."""
        return bounds_of((self.roles == CONTENT).take(self.forms))

    @cached_property
    def goes_on(self) -> Mask:
        """Whether each word may be in one term with the word before it."""
        breaks = np.cumsum(
            (self.roles == BREAK).take(self.forms) | (self.flags & STARTS_SENTENCE > 0), dtype=np.int32
        )
        return np.diff(breaks.take(self.words), prepend=-1) == 0

    @cached_property
    def stems(self) -> Indices:
        """Each word's number. The numbers do not depend on how the corpus was batched."""
        return self._stems[1].take(self.forms.take(self.words))

    @cached_property
    def cognates(self) -> Keys:
        """For each stem, a hash that a borrowed word or a number has in the other language too."""
        plain = pc.utf8_normalize(take_strings(self.singulars, self._stems[0]), "NFD")
        plain = pc.replace_substring(pc.replace_substring_regex(plain, r"\pM", ""), "k", "c")
        return hash_strings(pc.utf8_slice_codeunits(plain, 0, _COGNATE_LETTERS))

    @cached_property
    def _stems(self) -> tuple[Counts, Indices]:
        keys = hash_strings(pc.utf8_slice_codeunits(self.singulars, 0, _STEM_LETTERS))
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        return firsts, numbers.astype(np.int32)

    @cached_property
    def defined(self) -> Defined:
        _, starts, terms, translations = zip(*(one.defined for one in self.segments), strict=True)
        parts = [one.defined.parts + at for one, at in zip(self.segments, self.part_bases, strict=False)]
        texts = pa.concat_arrays(terms), pa.concat_arrays(translations)
        return Defined(np.concatenate(parts), np.concatenate(starts), *texts)

    @cached_property
    def definition_tokens(self) -> Indices:
        """The first of each."""
        return self.tokens_at(self.defined.parts, self.defined.starts)

    def starts(self, tokens: Indices) -> Counts:
        """In the characters of their documents."""
        return self._starts[tokens] + self._offsets[np.searchsorted(self.part_bounds, tokens, "right") - 1]

    def ends(self, stops: Indices) -> Counts:
        """Of the tokens before these."""
        return self.starts(stops - 1) + self.lengths[self.forms[stops - 1]]

    def tokens_at(self, parts: Indices, starts: Counts) -> Indices:
        """The first token of each part from that offset on."""
        owners = np.repeat(np.arange(len(self._offsets)) << 32, np.diff(self.part_bounds))
        return np.searchsorted(owners + self._starts, (parts.astype(np.int64) << 32) + starts).astype(
            np.int32
        )

    def texts(self, firsts: Indices, stops: Indices) -> pa.StringArray:
        tokens, bounds = spread(firsts, stops - firsts), bounds_of(stops - firsts)
        gaps = pc.if_else(pa.array(self.flags[tokens] & AFTER_SPACE > 0), " ", "")
        pieces = pc.binary_join_element_wise(gaps, take_strings(self.written, self.forms[tokens]), "")
        return pc.utf8_ltrim(pc.binary_join(pa.ListArray.from_arrays(bounds, pieces), ""), " ")
