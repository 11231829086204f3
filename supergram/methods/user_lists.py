"""A user's term base or rejections, matched in any form that the method counts as the same."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.types import Keys, Mask

Texts: TypeAlias = pa.StringArray | Sequence[str]


class UserList:
    def __init__(self, terms: Sequence[str], keys_of: Callable[[Texts], Keys]) -> None:
        self._keys_of = keys_of
        self._index = KeyIndex(keys_of(terms)) if terms else None

    def holds(self, terms: Texts) -> Mask:
        if self._index is None:
            return np.zeros(len(terms), bool)
        return self._index.find(self._keys_of(terms)) != ABSENT
