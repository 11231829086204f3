"""The language that short texts lean to. It follows from the corpus alone, however that is batched."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.strings import python_strings
from supergram.language.detection.passages import prevailing

_TEXTS, _CHARACTERS = 32, 1000

Sample = list[tuple[str, str]]  # The hash and the opening of some texts


def sample_of(batch: pa.Table) -> Sample:
    """Of the texts that count, those with the lowest hashes: a draw that needs no chance."""
    rows = pc.indices_nonzero(batch["reason"].is_null())
    rows = rows.take(pc.sort_indices(batch["hash"].take(rows))[:_TEXTS]).to_numpy()
    texts = batch["text"].chunk(0) if len(rows) else pa.array([], pa.string())
    openings = (pc.utf8_slice_codeunits(texts[row], 0, _CHARACTERS).as_py() for row in rows.tolist())
    return list(zip(python_strings(batch["hash"].combine_chunks(), rows), openings, strict=True))


def lean_of(samples: Iterable[Sample]) -> str:
    return prevailing([text for _, text in sorted(one for sample in samples for one in sample)[:_TEXTS]])
