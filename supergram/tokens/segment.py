"""A segment: the tokens of one batch in one language. Every later pass reads these, never the text."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Counts, Indices
from supergram.tokens.contractions import split_contractions
from supergram.tokens.scanner import AFTER_SPACE, Tokens, scan
from supergram.tokens.vocabulary import Vocabulary


class Parts(NamedTuple):
    """One entry per text: its document's name, where it starts in that document, and its words."""

    documents: pa.StringArray
    offsets: Counts
    words: Counts


@dataclass(frozen=True)
class Segment:
    """`owner` is 0 for whole documents. A piece of a long one is alone here, and `owner` tells whose."""

    id: int
    language: str
    owner: int
    parts: Parts
    tokens: Tokens
    vocabulary: Vocabulary

    @property
    def size(self) -> dict[str, int]:
        """What the segment adds to its list. A long document counts with its first piece."""
        return {"words": int(self.parts.words.sum()), "documents": int((self.parts.offsets == 0).sum())}

    def ends(self, tokens: Indices) -> Indices:
        """The offset, in its text, just past each of the given tokens."""
        lengths: Indices = pc.utf8_length(self.vocabulary.written).to_numpy()
        return self.tokens.starts[tokens] + lengths[self.tokens.forms[tokens]]

    def to_table(self) -> pa.Table:
        """One row, with a list for each array."""
        columns = {"id": [self.id], "language": [self.language], "owner": [self.owner]}
        for group in (self.parts, self.tokens, self.vocabulary):
            for name, array in group._asdict().items():
                columns[name] = pa.ListArray.from_arrays([0, len(array)], array)
        return pa.table(columns)

    @classmethod
    def from_table(cls, table: pa.Table) -> "Segment":
        def arrays(names: tuple[str, ...]) -> list[pa.Array]:
            columns = [table[name][0].values for name in names]
            return [column if column.type == pa.string() else column.to_numpy() for column in columns]

        identity, language, owner = (table[name][0].as_py() for name in ("id", "language", "owner"))
        parts, tokens = Parts(*arrays(Parts._fields)), Tokens(*arrays(Tokens._fields))
        return cls(identity, language, owner, parts, tokens, Vocabulary(*arrays(Vocabulary._fields)))


def tokenize(
    texts: pa.StringArray,
    language: str,
    *,
    documents: pa.StringArray | None = None,
    offsets: Counts | None = None,
    owner: int = 0,
) -> Segment:
    """Without `documents` and `offsets`, each text is whole and is its own name."""
    tokens, vocabulary = split_contractions(*scan(texts), language)
    parts = Parts(
        texts if documents is None else documents,
        np.zeros(len(texts), np.int64) if offsets is None else offsets,
        _count_words(tokens),
    )
    return Segment(secrets.randbits(63), language, owner, parts, tokens, vocabulary)


def _count_words(tokens: Tokens) -> Counts:
    """Runs of text between white space, for each text. Few tokens lack a space, so count those."""
    attached = np.flatnonzero(tokens.flags & AFTER_SPACE == 0)
    return np.diff(tokens.bounds - np.searchsorted(attached, tokens.bounds))
