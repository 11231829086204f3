"""A list is the terms of a language, or of one document in a language. A pass may count many at once.

Each has a number, which is mixed into all its keys. So one word has another key in each list, and the
same kernels and tallies serve one list or thousands.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.corpus.segment import Segment, Size
from supergram.model.settings import Settings

_WORDS_PER_SHARD = 6_500_000
_MOST_SHARDS = 1024
_SALT = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Lists:
    """The lists of one language that are counted together. The arrays have a row for each.

    Where there are several, they are the documents of one segment, in its order.
    """

    settings: Settings
    language: str
    names: pa.StringArray  # of their documents, or null in corpus scope
    words: Counts
    documents: Counts
    thresholds: Counts
    is_wanted: Mask  # False for a document that only quotes this language
    reference_size: Size
    floors: Counts | int = 0  # the frequency that `max_candidates` asks for

    def __len__(self) -> int:
        return len(self.words)

    @property
    def shard_count(self) -> int:
        """A power of two that follows the size of the input."""
        return min(1 << (int(self.words.sum()) // _WORDS_PER_SHARD).bit_length(), _MOST_SHARDS)

    def numbered(self, numbers: Indices) -> Indices | None:
        """What a Content takes for its `lists`: with only one, keys stay as they are."""
        return numbers if len(self) > 1 else None

    def of_parts(self, segment: Segment) -> Indices:
        """The list of each part."""
        parts = len(segment.parts.words)
        is_several = len(self) > 1 and not segment.reference
        return np.arange(parts, dtype=np.int32) if is_several else np.zeros(parts, np.int32)


def in_lists(keys: Keys, lists: Indices | None) -> Keys:
    """Each key as it is in the list of that number."""
    return keys if lists is None else keys + lists.astype(np.uint64) * _SALT
