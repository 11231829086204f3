"""A name for a corpus that lasts as the corpus grows. The review page keeps decisions under it."""

import pyarrow.compute as pc

from supergram.store.tables import Tables


def corpus_id_after(old: Tables | None, new: Tables) -> str:
    """An update keeps the id, and so does an `extract` that has at least half of the documents again."""
    if not old:
        return new.corpus_id
    before, after = (tables.columns("documents", ["source", "hash"]) for tables in (old, new))
    is_kept = pc.or_(
        *(
            pc.is_in(before[name], after[name].combine_chunks(), skip_nulls=True)
            for name in ("source", "hash")
        )
    )
    is_same = new.run["run"] or 2 * pc.sum(is_kept, min_count=0).as_py() >= len(before)
    return (old if is_same else new).corpus_id
