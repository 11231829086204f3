"""A batch is the unit of work: a few megabytes of whole texts, or one piece of a long text."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from supergram.corpus.parts import Part
from supergram.model.rejection import Rejection
from supergram.model.schemas import SCHEMAS

_ROW_BYTES = 150  # What a row costs beside its text, so that a batch of tiny texts stays small too.
_SCHEMA = pa.schema(
    ("owner", pa.int64()) if name == "owner" else SCHEMAS["documents"].field(name) for name in Part._fields
)


def size_of(part: Part) -> int:
    return len(part.text) + _ROW_BYTES


def sort_out(items: Iterable[Part | Rejection], rejections: list[Rejection]) -> Iterator[Part]:
    """The parts. The rejections go to the given list."""
    for item in items:
        if isinstance(item, Rejection):
            rejections.append(item)
        else:
            yield item


def pack(parts: Iterable[Part], batch_size: int) -> Iterator[pa.Table]:
    """Tables with the columns of `Part`."""
    waiting: list[Part] = []
    size = 0
    for part in parts:
        if part.owner:
            yield _table([part])
            continue
        waiting.append(part)
        size += size_of(part)
        if size >= batch_size:
            yield _table(waiting)
            waiting, size = [], 0
    if waiting:
        yield _table(waiting)


def owner_of(batch: pa.Table) -> int:
    return int(batch["owner"][0].as_py())


def _table(parts: list[Part]) -> pa.Table:
    *columns, texts = zip(*parts, strict=True)
    # The texts were encoded by Python, so Arrow need not check them again.
    return pa.table([*columns, pa.array(texts, pa.binary()).view(pa.string())], schema=_SCHEMA)
