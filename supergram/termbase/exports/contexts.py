"""Occurrences with the words around them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.ranges import places_in_runs
from supergram.arrays.types import Counts
from supergram.store.tables import Tables


class Context(NamedTuple):
    """`before` and `after` stay within the line, and start or end with "…" where they cut it."""

    document: str
    start: int
    provision: str | None
    citation: str
    before: str
    match: str
    after: str


def contexts_of(result: Tables, occurrences: pa.Table, width: int) -> list[Context]:
    """For each row, its provision and up to `width` characters on either side. One text is held at a time."""
    names, starts, ends = (occurrences[column].to_pylist() for column in ("document", "start", "end"))
    rows_by_document: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        rows_by_document.setdefault(name, []).append(row)
    contexts = {}
    for citer in result.texts(list(rows_by_document)):
        name, text = citer.act.document, citer.text
        for row in rows_by_document[name]:
            start, end = starts[row], ends[row]
            before, after = words_around(text, start, end, width)
            where = citer.provisions.at(start), citer.at(start)
            contexts[row] = Context(name, start, *where, before, text[start:end], after)
    return [contexts[row] for row in range(len(names))]


def first_contexts(result: Tables, terms: pa.Table, count: int, width: int) -> Iterator[tuple[int, Context]]:
    """Up to `count` contexts of each row of `terms`, each with its row."""
    rows, occurrences = first_occurrences(result, terms, count)
    return zip(rows.tolist(), contexts_of(result, occurrences, width), strict=True)


def first_occurrences(result: Tables, terms: pa.Table, count: int) -> tuple[Counts, pa.Table]:
    """Up to `count` occurrences of each row of `terms`, by document and offset, and the row of each."""
    names = result.columns("documents", ["document"])["document"].unique().sort()
    found = [np.zeros((4, 0), np.int64)]
    found += [_first_of_each(chunk, count) for chunk in numbered_occurrences(result, terms, names)]
    rows, document, starts, ends = _first_of_each(np.concatenate(found, axis=1), count)
    return rows, pa.table({"document": names.take(document), "start": starts, "end": ends})


def numbered_occurrences(result: Tables, terms: pa.Table, names: pa.Array) -> Iterator[Counts]:
    """Chunk by chunk, four rows: the place in `terms`, the document's place in `names`, start and end."""
    languages, spellings = terms["language"].unique(), terms["term"].unique()
    by_document = terms["document"].null_count < len(terms)

    def numbers(rows: pa.Table, documents: Counts) -> Counts:
        """One for each list and term. It is negative for a language or a term that is not wanted."""
        language, spelling = _places(rows["language"], languages), _places(rows["term"], spellings)
        number = np.where(
            (language < 0) | (spelling < 0), -1, spelling.astype(np.int64) * len(languages) + language
        )
        return number * (len(names) + 1) + documents + 1 if by_document else number

    wanted = numbers(terms, _places(terms["document"], names)) if len(terms) else np.zeros(0, np.int64)
    order = np.argsort(wanted)
    for chunk in result.chunks("occurrences") if len(terms) else ():
        document = _places(chunk["document"], names)
        found = numbers(chunk, document)
        hits = np.flatnonzero(np.isin(found, wanted))
        rows = order[np.searchsorted(wanted, found[hits], sorter=order)]
        yield np.stack([rows, document[hits], chunk["start"].to_numpy()[hits], chunk["end"].to_numpy()[hits]])


def _places(strings: pa.ChunkedArray, among: pa.Array) -> Counts:
    """Where each value of a column is among some strings, or -1. Each distinct one is looked up once."""
    if not pa.types.is_dictionary(strings.type):
        return pc.index_in(strings, among).fill_null(-1).to_numpy()
    column = strings.unify_dictionaries().combine_chunks()
    return pc.index_in(column.dictionary, among).fill_null(-1).to_numpy()[column.indices.to_numpy()]


def _first_of_each(found: Counts, count: int) -> Counts:
    """`found` has four rows: term, document, start and end. Each document's are in order already."""
    order = np.argsort(found[0] << 32 | found[1], kind="stable")
    return found[:, order[places_in_runs(found[0][order]) < count]]


def words_around(text: str, start: int, end: int, width: int) -> tuple[str, str]:
    return _before(text, start, width), _after(text, end, width)


def _before(text: str, start: int, width: int) -> str:
    stretch = text[max(0, start - width) : start]
    line = stretch[max(stretch.rfind("\n"), stretch.rfind("\r")) + 1 :]
    return "…" + line.partition(" ")[2] if len(line) == width and start > width else line


def _after(text: str, end: int, width: int) -> str:
    line = text[end : end + width].partition("\n")[0].partition("\r")[0]
    return line.rpartition(" ")[0] + "…" if len(line) == width and end + width < len(text) else line
