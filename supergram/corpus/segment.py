"""A segment: the tokens of one batch in one language. Every later pass reads these, never the text."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.kernel import kernel
from supergram.arrays.types import Bytes, Counts, Indices, Keys
from supergram.corpus.clues import NO_WORKS, NONE_DEFINED, Defined, Works
from supergram.language.detection import LEAST_QUOTED_WORDS
from supergram.language.tokens.contractions import split_contractions
from supergram.language.tokens.scanner import STARTS_LINE, Tokens, count_words, scan
from supergram.language.tokens.vocabulary import Vocabulary

_SCALARS = ("id", "language", "owner", "reference")


class Parts(NamedTuple):
    """One row per text: its document's name, where it starts in that document, and its words."""

    documents: pa.StringArray
    offsets: Counts
    words: Counts
    is_own: Bytes  # 1 where the text is written in this language, and does not just quote it


class Marks(NamedTuple):
    """One row per definition or abbreviation. A definition has no expansion, and a frequency of 1."""

    documents: pa.StringArray
    terms: pa.StringArray
    expansions: pa.StringArray
    frequencies: Counts


_NO_TEXTS = pa.array([], pa.string())
NO_MARKS = Marks(_NO_TEXTS, _NO_TEXTS, _NO_TEXTS, np.zeros(0, np.int64))


class View(NamedTuple):
    """What a method makes of each form. It is worked out once, and kept for all of the method's passes."""

    keys: Keys
    roles: Bytes
    traits: Keys


NO_VIEW = View(np.zeros(0, np.uint64), np.zeros(0, np.uint8), np.zeros(0, np.uint64))


class Size(NamedTuple):
    words: int = 0
    documents: int = 0
    own_words: int = 0  # those of documents that are written in this language


def merits_a_list(size: Size) -> bool:
    """A few quotations in another language are kept out of the terms, but get no list of their own."""
    return size.own_words > 0 or size.words >= LEAST_QUOTED_WORDS


def total_size(sizes: Iterable[Size]) -> Size:
    return Size(*map(sum, zip(*sizes, strict=True)))


@dataclass(frozen=True)
class Segment:
    """`owner` is 0 for whole documents. A piece of a long one is alone here, and `owner` tells whose.

    `reference` is 0 in the corpus, and counts the reference corpora from 1.
    """

    id: int
    language: str
    owner: int
    parts: Parts
    tokens: Tokens
    vocabulary: Vocabulary
    marks: Marks = NO_MARKS
    view: View = NO_VIEW
    reference: int = 0
    works: Works = NO_WORKS
    defined: Defined = NONE_DEFINED

    @property
    def size(self) -> Size:
        """What the segment adds to its list. A long document counts with its first piece."""
        words = self.parts.words
        documents = np.count_nonzero((self.parts.offsets == 0) & (words > 0))
        return Size(int(words.sum()), int(documents), int(words @ self.parts.is_own))

    def locate(self, firsts: Indices, lasts: Indices) -> tuple[Indices, Counts, Counts]:
        """The part of each run of tokens, and its start and end in the document. `firsts` must ascend."""
        lengths = pc.utf8_length(self.vocabulary.written).to_numpy()
        forms, starts, _, bounds = self.tokens
        return _locate(firsts, lasts, forms, starts, bounds, self.parts.offsets, lengths)

    def previous_forms(self, tokens: Indices) -> Indices:
        """The form just before each of the given tokens, or -1 at the start of a line."""
        return np.where(self.tokens.flags[tokens] & STARTS_LINE, -1, self.tokens.forms[tokens - 1])

    def to_table(self) -> pa.Table:
        """One row, with a list for each array."""
        columns = {name: [getattr(self, name)] for name in _SCALARS}
        for group in (
            self.parts,
            self.tokens,
            self.vocabulary,
            self.marks,
            self.view,
            self.works,
            self.defined,
        ):
            for name, array in group._asdict().items():
                columns[f"{type(group).__name__}.{name}"] = pa.ListArray.from_arrays([0, len(array)], array)
        return pa.table(columns)

    @classmethod
    def from_table(cls, table: pa.Table) -> "Segment":
        def read(group: Any) -> Any:
            columns = [table[f"{group.__name__}.{name}"][0].values for name in group._fields]
            return group(*(column if column.type == pa.string() else column.to_numpy() for column in columns))

        return cls(
            parts=read(Parts),
            tokens=read(Tokens),
            vocabulary=read(Vocabulary),
            marks=read(Marks),
            view=read(View),
            works=read(Works),
            defined=read(Defined),
            **{name: table[name][0].as_py() for name in _SCALARS},
        )


def tokenize(texts: pa.StringArray | Sequence[str], language: str) -> Segment:
    """Whole texts in one language, each of which is its own name."""
    texts = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string())
    return segment_of(*scan(texts), language, texts, np.zeros(len(texts), np.int64))


def segment_of(
    tokens: Tokens,
    written: pa.StringArray,
    language: str,
    documents: pa.StringArray,
    offsets: Counts,
    owner: int = 0,
) -> Segment:
    """From what `scan` found."""
    parts = Parts(
        documents, offsets, count_words(tokens.flags, tokens.bounds), np.ones(len(documents), np.uint8)
    )
    return Segment(
        secrets.randbits(63), language, owner, parts, *split_contractions(tokens, written, language)
    )


@kernel
def _locate(
    firsts: Indices,
    lasts: Indices,
    forms: Indices,
    token_starts: Indices,
    bounds: Indices,
    part_offsets: Counts,
    form_lengths: Indices,
) -> tuple[Indices, Counts, Counts]:
    parts = np.empty(len(firsts), np.int32)
    starts, ends = np.empty(len(firsts), np.int64), np.empty(len(firsts), np.int64)
    part = 0
    for run in range(len(firsts)):
        first, last = np.uint32(firsts[run]), np.uint32(lasts[run])
        while bounds[part + 1] <= first:
            part += 1
        parts[run], starts[run] = part, part_offsets[part] + token_starts[first]
        ends[run] = part_offsets[part] + token_starts[last] + form_lengths[np.uint32(forms[last])]
    return parts, starts, ends
