"""From a batch to a segment for each of its languages."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from supergram.arrays.types import Counts, Mask
from supergram.corpus.batches import owner_of
from supergram.corpus.clues import translations_in, works_of
from supergram.corpus.segment import Marks, Segment, segment_of
from supergram.language.detection.letter_model import name_of_code
from supergram.language.detection.passages import UNDETERMINED, all_in, detect, foreign_name
from supergram.language.tokens.scanner import Tokens, count_words, scan
from supergram.model.rejection import Rejection
from supergram.model.schemas import conform, no_rows, rejected_table
from supergram.model.settings import Settings

BATCH_TABLES = ("documents", "set_aside", "definitions", "rejected")
FOREIGN = "in no language that Supergram knows. Pass --language and --stop-words for it."
OTHER_SIDE = "in another language than --language names"


def tokenize_batch(
    batch: pa.Table, settings: Settings, *, with_marks: bool = False, lean: str = "", aside: bool = False
) -> tuple[list[Segment], dict[str, pa.Table]]:
    """The segments of the rows that count, and the batch's rows of BATCH_TABLES."""
    batch = batch.append_column("whole", [batch["owner"].to_numpy() == 0])
    if settings.language:
        batch = _without_other_sides(batch, settings.language)
    set_aside = no_rows("set_aside")
    if batch["reason"].null_count < len(batch):
        set_aside = conform("set_aside", batch.filter(batch["reason"].is_valid()))
        batch = batch.filter(batch["reason"].is_null())
    if not len(batch):
        return [], {"set_aside": set_aside}
    tokens, written = scan(batch["text"].chunk(0))
    translations = translations_in(batch)
    stated = {row: one.language for row, one in translations.items() if one.language}
    detection = (
        all_in(settings.language, tokens) if settings.language else detect(tokens, written, lean, stated)
    )
    works = works_of(batch, translations)
    has_own_words = settings.stop_words is not None
    main = np.array([language or UNDETERMINED for language in detection.languages], object)
    segments, definitions, warnings = [], [], dict[int, str]()
    is_counted = main != UNDETERMINED
    for language, own in detection.passages.items():
        if (language == UNDETERMINED and not has_own_words) or not len(own.forms):
            continue
        names, offsets = batch["document"].chunk(0), batch["offset"].to_numpy()
        segment = segment_of(own, written, language, names, offsets, owner_of(batch))
        is_own = detection.is_own[language]
        is_counted |= is_own
        segment = replace(segment, parts=segment.parts._replace(is_own=is_own.astype(np.uint8)), works=works)
        if with_marks:
            from supergram.corpus.marks import find_marks

            marks, rows, warned, defined = find_marks(batch, np.flatnonzero(is_own), language, aside=aside)
            mixed = np.flatnonzero(is_own & (sum(detection.is_own.values()) > 1))
            marks = _own_marks(marks, batch, mixed, own) if len(mixed) else marks
            segment = replace(segment, marks=marks, defined=defined)
            definitions.append(rows)
            warnings |= {row: text for row, text in warned.items() if main[row] == language}
        segments.append(segment)
    documents = conform(
        "documents",
        batch,
        language=pa.array(main, pa.string()),
        words=count_words(tokens.flags, tokens.bounds),
        warning=pa.array(map(warnings.get, range(len(batch))), pa.string()) if warnings else None,
    )
    tables = {"documents": documents, "set_aside": set_aside}
    if definitions:
        tables["definitions"] = pa.concat_tables(definitions)
    if has_own_words or not detection.unsupported_words.any():
        return segments, tables
    # A piece of a long text stays, so that the text remains whole.
    is_kept = is_counted | bool(owner_of(batch))

    def name_of(row: int) -> str:
        foreign = detection.passages[UNDETERMINED]
        return name_of_code(stated[row]) if row in stated else foreign_name(foreign, written, row)

    tables["rejected"] = rejected_table(_rejections(documents, detection.unsupported_words, is_kept, name_of))
    if not is_kept.all():
        # Kept as well, so that an update with --stop-words can count them without their files.
        foreign = conform("set_aside", documents.filter(~is_kept), reason=FOREIGN)
        tables["documents"] = documents.filter(is_kept)
        tables["set_aside"] = pa.concat_tables([set_aside, foreign])
    return segments, tables


def tokenize_reference(batch: pa.Table, settings: Settings, number: int) -> tuple[list[Segment], pa.Table]:
    """The segments, and rows of `rejected`. `number` counts the references from 1."""
    uncatalogued = batch.append_column("reason", pa.nulls(len(batch), pa.string()))
    segments, tables = tokenize_batch(uncatalogued, settings)
    return [replace(one, reference=number) for one in segments], tables.get("rejected", no_rows("rejected"))


def _without_other_sides(batch: pa.Table, language: str) -> pa.Table:
    """A memory says which of its texts is in the one language that is asked for."""
    others = {row for row, one in translations_in(batch).items() if one.language not in ("", language)}
    if not others:
        return batch
    reasons = [OTHER_SIDE if row in others else one for row, one in enumerate(batch["reason"].to_pylist())]
    return batch.set_column(batch.column_names.index("reason"), "reason", pa.array(reasons, pa.string()))


def _own_marks(marks: Marks, batch: pa.Table, mixed: Counts, own: Tokens) -> Marks:
    """Without the abbreviations that the `mixed` rows spell out only in their other languages."""
    texts = {
        batch["document"][row].as_py(): (
            batch["text"][row].as_py(),
            own.starts[own.bounds[row] : own.bounds[row + 1]],
        )
        for row in mixed.tolist()
    }

    def is_own(document: str, expansion: str) -> bool:
        if not expansion or document not in texts:
            return True
        text, starts = texts[document]
        spans = [found.span() for found in re.finditer(r"\s+".join(map(re.escape, expansion.split())), text)]
        return not spans or bool(np.diff(np.searchsorted(starts, spans)).any())

    kept = np.array(list(map(is_own, marks.documents.to_pylist(), marks.expansions.to_pylist())), bool)
    return Marks(
        marks.documents.filter(kept),
        marks.terms.filter(kept),
        marks.expansions.filter(kept),
        marks.frequencies[kept],
    )


def _rejections(
    documents: pa.Table, unsupported_words: Counts, is_kept: Mask, name_of: Callable[[int], str]
) -> Iterator[Rejection]:
    """One for each text with words that were not counted. Each ends in FOREIGN, by which updates know it."""
    rows = np.flatnonzero(unsupported_words)
    for row, text in zip(rows, documents.select(["source", "document"]).take(rows).to_pylist(), strict=True):
        name = text["document"]
        subject = f"Part of {name}, about {unsupported_words[row]:,} words" if is_kept[row] else name
        yield Rejection(text["source"] or name, f"{subject}, probably {name_of(int(row))}, is {FOREIGN}")
