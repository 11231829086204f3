"""What a segment keeps of its texts, beside their tokens, for pairing them with their translations."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Counts, Indices
from supergram.legal.structure import Structure, Translation

SOURCE, TARGET = "source ", "target "  # Open the `works` of a memory's sides.

_NO_TEXTS, _NO_PARTS, _NO_OFFSETS = pa.array([], pa.string()), np.zeros(0, np.int32), np.zeros(0, np.int64)


class Works(NamedTuple):
    """Each part's CELEX number or memory, if any part has one. Then each line of a memory, by its part."""

    names: pa.StringArray = _NO_TEXTS
    line_parts: Indices = _NO_PARTS
    line_starts: Counts = _NO_OFFSETS


class Defined(NamedTuple):
    """One row for each definition. In Canada, its term in the other language follows it in brackets."""

    parts: Indices = _NO_PARTS
    starts: Counts = _NO_OFFSETS
    terms: pa.StringArray = _NO_TEXTS
    translations: pa.StringArray = _NO_TEXTS


NO_WORKS, NONE_DEFINED = Works(), Defined()


def translations_in(batch: pa.Table) -> dict[int, Translation]:
    """By row. Only a structure without tags can be a memory's, and the others are slow to parse."""
    rows = pc.indices_nonzero(pc.starts_with(batch["structure"], '{"tags":[]')).to_pylist()
    found = ((row, Structure.from_json([batch["structure"][row].as_py()])) for row in rows)
    return {row: structure.translation for row, structure in found if structure and structure.translation}


def works_of(batch: pa.Table, translations: dict[int, Translation]) -> Works:
    if not translations and batch["celex"].null_count == len(batch):
        return Works()
    names = batch["celex"].fill_null("").to_pylist()
    parts, starts = [_NO_PARTS], [_NO_OFFSETS]
    for row, translation in translations.items():
        names[row] = (SOURCE if translation.is_source else TARGET) + translation.work
        breaks = re.finditer("\n", batch["text"][row].as_py())
        starts.append(np.array([0, *(one.end() for one in breaks)], np.int64))
        parts.append(np.full(len(starts[-1]), row, np.int32))
    return Works(pa.array(names, pa.string()), np.concatenate(parts), np.concatenate(starts))
