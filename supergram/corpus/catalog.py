"""Decides, after reading and before counting, what each document is called and whether it counts.

Batches send cards without text. Each round needs only the cards that share its key, so the rounds
can be spread over workers, and none depends on the order of reading.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Keys
from supergram.corpus.cards import CARD, Card
from supergram.corpus.counting_once import BY_FORCE, keep_newest, keep_one_copy
from supergram.corpus.replacement import replace_and_name, replace_rows
from supergram.corpus.versions import acts_in
from supergram.model.rejection import Rejection
from supergram.model.settings import Settings

_KINDS = list(zip(CARD.names, CARD.types, strict=True))


class Round(NamedTuple):
    """`decide` changes the rows of the documents that share a `key`. Those it leaves out are dropped."""

    key: str
    decide: Callable[[list[Card]], list[Card]]

    def keys(self, cards: pa.Table) -> Keys:
        """Cards that have no key stay apart."""
        keys = hash_strings(cards[self.key].fill_null("").combine_chunks())
        return np.where(
            cards[self.key].is_null().to_numpy(), hash_strings(cards["id"].combine_chunks()), keys
        )

    def run(self, cards: pa.Table) -> pa.Table:
        decided = self._decide_shared(cards) if len(cards) > 1 else cards
        # A pruned document is there until its id is decided on, since a remnant must not take its place.
        return decided.filter(pc.invert(decided["is_pruned"])) if self.key == "id" else decided

    def _decide_shared(self, cards: pa.Table) -> pa.Table:
        groups = KeyIndex(self.keys(cards)).groups
        is_shared = (np.bincount(groups)[groups] > 1) & cards[self.key].is_valid().to_numpy()
        by_key: dict[str, dict[Any, Card]] = defaultdict(lambda: defaultdict(list))
        for row in cards.filter(is_shared).sort_by("offset").to_pylist():
            by_key[row[self.key]][row["owner"] or (row["batch"], row["row"])].append(row)
        rows = [
            row
            for documents in by_key.values()
            for card in self.decide(list(documents.values()))
            for row in card
        ]
        return pa.concat_tables([cards.filter(~is_shared), pa.Table.from_pylist(rows, CARD)])


def rounds(settings: Settings, *, force: bool = False, is_update: bool = False) -> list[Round]:
    """With `force`, a text replaces or supersedes another however short it is."""
    counting_once = [Round("act", partial(keep_newest, force=force)), Round("hash", keep_one_copy)]
    return [
        *([Round("hash", replace_rows)] if is_update else []),
        Round("id", partial(replace_and_name, force=force)),
        *([] if settings.all_versions else counting_once),
    ]


def cards_of(batch: pa.Table, batch_id: int, settings: Settings, arrival: int = 1) -> pa.Table:
    """A batch that was stored brings its `reason`, and needs no text unless it `names_acts`."""
    columns = {name: batch[name] for name in ("owner", "offset", "characters", "source", "hash")}
    columns |= {"id": batch["document"], "document": batch["document"]} | acts_in(batch, settings)
    columns |= {
        "batch": np.full(len(batch), batch_id),
        "row": np.arange(len(batch)),
        "arrival": batch["arrival"] if "arrival" in batch.column_names else np.full(len(batch), arrival),
        "is_pruned": np.zeros(len(batch), bool),
    }
    if "reason" in batch.column_names:
        columns["was_forced_out"] = pc.ends_with(batch["reason"], BY_FORCE)
    return pa.table([columns.get(name, pa.nulls(len(batch), kind)) for name, kind in _KINDS], schema=CARD)


def rejections_in(cards: pa.Table) -> list[Rejection]:
    refused = cards.filter(cards["rejection"].is_valid()).select(["source", "id", "offset", "rejection"])
    rows = (row for row in refused.to_pylist() if not row["offset"])
    return [Rejection(row["source"] or row["id"], row["rejection"]) for row in rows]


def by_batch(cards: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    """Each batch's cards in the order of its rows, in a table that shares nothing with the others."""
    cards = cards.filter(cards["rejection"].is_null()).drop_columns("sketch")
    batches = cards["batch"].to_numpy()
    order = np.lexsort((cards["row"].to_numpy(), batches))
    for own in np.split(order, np.flatnonzero(np.diff(batches[order])) + 1) if len(order) else ():
        is_all = len(own) == len(cards) and (np.diff(own) == 1).all()
        yield int(batches[own[0]]), cards if is_all else cards.take(own)


def with_verdicts(batch: pa.Table, cards: pa.Table) -> pa.Table:
    """The rows of the batch that have a card, with its `document`, `id`, `language` and `reason`."""
    if len(cards) < len(batch):
        batch = batch.take(cards["row"])
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    columns |= {name: cards[name] for name in ("document", "id", "language", "reason")}
    # A long text's pieces may be tokenized in different runs, so its number comes from its name.
    is_piece = batch["owner"].to_numpy() != 0
    columns["owner"] = owners_of(cards["document"]) * is_piece
    return pa.table(columns).combine_chunks()


def owners_of(names: pa.ChunkedArray) -> np.ndarray:
    return (hash_strings(names.combine_chunks()) >> np.uint64(2)).astype(np.int64) + 1
