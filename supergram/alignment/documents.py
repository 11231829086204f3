"""From pairs of documents to their passages."""

from collections.abc import Sequence

import numpy as np

from supergram.alignment.bitext import Passages, units_of_memories
from supergram.alignment.pairing import Pair
from supergram.alignment.side import Side
from supergram.corpus.segment import Segment
from supergram.model.settings import Settings


def align(
    ours: Sequence[Segment], theirs: Sequence[Segment], pairs: Sequence[Pair], settings: Settings
) -> tuple[Passages, Side, Side]:
    documents, other_documents, flags = zip(*pairs, strict=True)
    side, other = Side(ours, documents, settings), Side(theirs, other_documents, settings)
    is_memory, found = np.array(flags), []
    if not is_memory.all():
        from supergram.alignment.verifying import aligned_sentences  # A memory needs none of its kernels.

        found.append(aligned_sentences(side, other, ~is_memory))
    if is_memory.any():
        found.append(units_of_memories(side, other, np.flatnonzero(is_memory).astype(np.int32)))
    return Passages.joined(*found), side, other
