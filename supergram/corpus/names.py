"""Makes the names of documents unique, whatever the order of reading.

Only hashes meet: each batch sends its entries to the shard of their name, and gets suffixes back.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings, python_strings

Entries = NDArray[Any]
_ENTRY = np.dtype([(name, np.uint64) for name in ("name", "source", "content", "owner", "batch", "row")])


class Suffix(NamedTuple):
    row: int
    text: str


def entries_of(batch: pa.Table, batch_id: int) -> Entries:
    entries = np.empty(len(batch), _ENTRY)
    for field, column in (("name", "document"), ("source", "source"), ("content", "hash")):
        entries[field] = hash_strings(batch[column].chunk(0))
    entries["owner"], entries["batch"], entries["row"] = batch["owner"], batch_id, np.arange(len(batch))
    return entries


def suffixes(entries: Entries) -> Iterator[tuple[int, Suffix]]:
    """(batch, suffix) for each row whose name clashes: a hash of its source, then a number if need be."""
    names = KeyIndex(entries["name"].copy())
    repeated = entries[np.bincount(names.groups)[names.groups] > 1]
    for _, same_name in groupby(np.sort(repeated, order="name").tolist(), key=lambda entry: entry[0]):
        documents: dict[Any, list[tuple[int, ...]]] = {}
        for entry in same_name:
            documents.setdefault(entry[3] or entry, []).append(entry)
        if len(documents) > 1:
            yield from _tell_apart(list(documents.values()))


def _tell_apart(documents: list[list[tuple[int, ...]]]) -> Iterator[tuple[int, Suffix]]:
    """Each document is the entries of its parts."""
    tags = [f"{parts[0][1]:016x}"[:6] for parts in documents]
    contents = [sorted((source, content) for _, source, content, *_ in parts) for parts in documents]
    sharing, seen = Counter(tags), Counter[str]()
    for _, tag, parts in sorted(zip(contents, tags, documents, strict=True)):
        seen[tag] += 1
        text = f"~{tag}" * (len(sharing) > 1) + f"~{seen[tag]}" * (sharing[tag] > 1)
        yield from ((batch, Suffix(row, text)) for *_, batch, row in parts)


def rename(batch: pa.Table, added: list[Suffix]) -> pa.Table:
    if not added:
        return batch
    names = python_strings(batch["document"].chunk(0))
    for row, text in added:
        names[row] += text
    return batch.set_column(batch.schema.get_field_index("document"), "document", pa.array(names))


def with_unique_names(batches: list[pa.Table]) -> list[pa.Table]:
    """All steps in this process. `transforms.batching` spreads the same ones over workers."""
    added: list[list[Suffix]] = [[] for _ in batches]
    entries = [np.empty(0, _ENTRY), *(entries_of(batch, number) for number, batch in enumerate(batches))]
    for number, suffix in suffixes(np.concatenate(entries)):
        added[number].append(suffix)
    return list(map(rename, batches, added))
