"""Names for one-dimensional arrays. `kernel` reads the metadata to build a signature."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Bytes = Annotated[NDArray[np.uint8], "uint8"]
Indices = Annotated[NDArray[np.int32], "int32"]
Counts = Annotated[NDArray[np.int64], "int64"]
Keys = Annotated[NDArray[np.uint64], "uint64"]
Scores = Annotated[NDArray[np.float64], "float64"]
Mask = Annotated[NDArray[np.bool_], "boolean"]
WritableBytes = Annotated[NDArray[np.uint8], "uint8", "writable"]
Floats = Annotated[NDArray[np.float32], "float32"]
WritableFloats = Annotated[NDArray[np.float32], "float32", "writable"]
WritableIndices = Annotated[NDArray[np.int32], "int32", "writable"]
