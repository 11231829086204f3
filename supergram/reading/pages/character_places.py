"""Asks PDFium where many characters stand, and gives its answers as arrays.

PDFium answers for one character at a time. Most of such a call goes to ctypes' checking its arguments, so
these calls are unchecked and take pointers that were made beforehand, which is three times as fast.
The answers share one buffer, so this is no more thread-safe than PDFium is.
"""

import ctypes
from collections import deque
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

_BATCH = 1024


class _Question:
    """A function of a text page and an index that fills in `pointers` arguments, of `width` numbers each."""

    def __init__(self, function: Any, number: Any, pointers: int, width: int) -> None:
        self._function = ctypes.cast(function, ctypes.PYFUNCTYPE(None))
        answers = (number * width * pointers * _BATCH)()
        self._pointers = [[ctypes.byref(answer[at]) for answer in answers] for at in range(pointers)]
        self._answers = np.ctypeslib.as_array(answers).reshape(_BATCH, -1)

    def __call__(self, text_page: pdfium.PdfTextPage, indexes: NDArray[np.intp]) -> NDArray[np.float64]:
        """A row for each number of the answer, and a column for each index."""
        handle = repeat(ctypes.byref(text_page.raw.contents))
        answers = np.empty((self._answers.shape[1], len(indexes)))
        for start in range(0, len(indexes), _BATCH):
            batch = indexes[start : start + _BATCH].tolist()
            deque(map(self._function, handle, batch, *self._pointers), maxlen=0)
            answers[:, start : start + _BATCH] = self._answers[: len(batch)].T
        return answers


# x and y
origins = _Question(raw.FPDFText_GetCharOrigin, ctypes.c_double, pointers=2, width=1)
# left, top, right and bottom
loose_boxes = _Question(raw.FPDFText_GetLooseCharBox, ctypes.c_float, pointers=1, width=4)
