"""Decides, after reading and before counting, what each document is called and whether it counts.

Batches send entries without text. Each round needs only the entries that share its key, so the rounds
can be spread over workers, and none depends on the order of reading.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Keys
from supergram.corpus.versions import acts_in
from supergram.settings import Settings

_TEXT, _NUMBER = pa.string(), pa.int64()
ENTRY = pa.schema(
    {"batch": _NUMBER, "row": _NUMBER, "owner": _NUMBER, "offset": _NUMBER, "characters": _NUMBER}
    # Of two documents with one source and id, the one of the later `arrival` replaces the other.
    | {"id": _TEXT, "source": _TEXT, "hash": _TEXT, "arrival": _NUMBER}
    | {"act": _TEXT, "version": _TEXT, "language": _TEXT}
    # The verdict. A replaced document is dropped from the entries; one with a `reason` is set aside.
    | {"document": _TEXT, "reason": _TEXT}
)
# Two files of one version are copies if their lengths are this alike. If not, one may be an annex.
_ALIKE = 0.8

Row = dict[str, Any]
Entry = list[Row]  # The rows of one document, by offset.


class Round(NamedTuple):
    """`decide` changes the rows of the documents that share a `key`. Those it leaves out are dropped."""

    key: str
    decide: Callable[[list[Entry]], list[Entry]]

    def keys(self, entries: pa.Table) -> Keys:
        """Entries that have no key stay apart."""
        keys = hash_strings(entries[self.key].fill_null("").combine_chunks())
        return np.where(
            entries[self.key].is_null().to_numpy(), hash_strings(entries["id"].combine_chunks()), keys
        )

    def run(self, entries: pa.Table) -> pa.Table:
        if len(entries) < 2:
            return entries
        groups = KeyIndex(self.keys(entries)).groups
        is_shared = (np.bincount(groups)[groups] > 1) & entries[self.key].is_valid().to_numpy()
        by_key: dict[str, dict[Any, Entry]] = defaultdict(lambda: defaultdict(list))
        for row in entries.filter(is_shared).sort_by("offset").to_pylist():
            by_key[row[self.key]][row["owner"] or (row["batch"], row["row"])].append(row)
        rows = [
            row
            for documents in by_key.values()
            for entry in self.decide(list(documents.values()))
            for row in entry
        ]
        return pa.concat_tables([entries.filter(~is_shared), pa.Table.from_pylist(rows, ENTRY)])


def rounds(settings: Settings) -> list[Round]:
    counting_once = [Round("act", _keep_newest), Round("hash", _keep_one_copy)]
    return [Round("id", _replace_and_name), *([] if settings.all_versions else counting_once)]


def entries_of(batch: pa.Table, batch_id: int, settings: Settings, arrival: int = 1) -> pa.Table:
    """A batch that was stored may bring its `language` in place of its text."""
    columns = {name: batch[name] for name in ("owner", "offset", "characters", "source", "hash")}
    numbers = {
        "batch": np.full(len(batch), batch_id),
        "row": np.arange(len(batch)),
        "arrival": np.full(len(batch), arrival),
    }
    verdict = {"id": batch["document"], "document": batch["document"], "reason": pa.nulls(len(batch), _TEXT)}
    return pa.table(columns | numbers | verdict | acts_in(batch, settings), schema=ENTRY)


def by_batch(entries: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    """Each batch's entries in the order of its rows, in a table that shares nothing with the others."""
    batches = entries["batch"].to_numpy()
    order = np.lexsort((entries["row"].to_numpy(), batches))
    for own in np.split(order, np.flatnonzero(np.diff(batches[order])) + 1) if len(order) else ():
        is_all = len(own) == len(entries) and (np.diff(own) == 1).all()
        yield int(batches[own[0]]), entries if is_all else entries.take(own)


def with_verdicts(batch: pa.Table, entries: pa.Table) -> pa.Table:
    """The rows of the batch that have an entry, with its `document`, `id`, `language` and `reason`."""
    if len(entries) < len(batch):
        batch = batch.take(entries["row"])
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    columns |= {name: entries[name] for name in ("document", "id", "language", "reason")}
    # A long text's pieces may be tokenized in different runs, so its number comes from its name.
    is_piece = batch["owner"].to_numpy() != 0
    columns["owner"] = owners_of(entries["document"]) * is_piece
    return pa.table(columns).combine_chunks()


def owners_of(names: pa.ChunkedArray) -> np.ndarray:
    return (hash_strings(names.combine_chunks()) >> np.uint64(2)).astype(np.int64) + 1


def catalogued(batches: list[pa.Table], settings: Settings) -> list[pa.Table]:
    """All rounds in this process. `transforms.cataloguing` spreads the same ones over workers."""
    if not batches:
        return []
    entries = pa.concat_tables(entries_of(batch, at, settings) for at, batch in enumerate(batches))
    for one in rounds(settings):
        entries = one.run(entries)
    entries = entries.combine_chunks()
    return [with_verdicts(batches[at], own) for at, own in by_batch(entries)]


def _set(entry: Entry, **values: Any) -> None:
    for row in entry:
        row.update(values)


def _replace_and_name(entries: list[Entry]) -> list[Entry]:
    """A name that clashes gets a hash of its source, and then a number if need be."""
    latest: dict[str | None, int] = defaultdict(int)
    for first, *_ in entries:
        latest[first["source"]] = max(latest[first["source"]], first["arrival"])
    entries = [entry for entry in entries if entry[0]["arrival"] == latest[entry[0]["source"]]]
    for entry in entries:
        if len(entry) > 1:  # From here on, the pieces of a long text speak for the whole.
            whole = {name: entry[0][name] for name in ("act", "version", "language")}
            whole["hash"] = "".join(row["hash"] for row in entry)
            _set(
                entry,
                characters=sum(row["characters"] for row in entry),
                **whole | {"hash": _digest(whole["hash"])},
            )
    entries.sort(key=lambda entry: (entry[0]["source"] or "", entry[0]["hash"]))
    tags = [_digest(entry[0]["source"] or "")[:6] for entry in entries]
    sharing, seen = Counter(tags), Counter[str]()
    for tag, entry in zip(tags, entries, strict=True):
        seen[tag] += 1
        _set(
            entry,
            document=entry[0]["id"] + f"~{tag}" * (len(sharing) > 1) + f"~{seen[tag]}" * (sharing[tag] > 1),
        )
    return entries


def _keep_newest(entries: list[Entry]) -> list[Entry]:
    by_age = sorted(entries, key=lambda entry: entry[0]["document"])
    newest = max(by_age, key=lambda entry: (entry[0]["version"], entry[0]["characters"]))[0]
    for entry in entries:
        own = entry[0]
        if own["version"] < newest["version"]:
            _set(entry, reason=f"an older version of {newest['document']}")
        elif own["source"] != newest["source"] and own["characters"] >= _ALIKE * newest["characters"]:
            _set(entry, reason=f"another copy of {newest['document']}")
    return entries


def _keep_one_copy(entries: list[Entry]) -> list[Entry]:
    counting = sorted(
        (entry for entry in entries if not entry[0]["reason"]), key=lambda entry: entry[0]["document"]
    )
    for entry in counting[1:]:
        _set(entry, reason=f"the same text as {counting[0][0]['document']}")
    return entries


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
